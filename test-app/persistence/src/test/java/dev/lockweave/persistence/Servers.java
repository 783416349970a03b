package dev.lockweave.persistence;

import dev.lockweave.harness.DatabaseServer;
import dev.lockweave.harness.MariaDbServer;
import dev.lockweave.harness.PostgresServer;
import dev.lockweave.harness.RedisServer;
import java.util.concurrent.atomic.AtomicLong;

/** The servers that all tests of this module share. They end with the JVM. */
final class Servers {
  static final RedisServer REDIS = RedisServer.start();
  static final DatabaseServer POSTGRES = withSchema(PostgresServer.start());
  static final DatabaseServer MARIADB = withSchema(MariaDbServer.start());

  private static final AtomicLong ACCOUNTS = new AtomicLong();

  static {
    // A race would otherwise spend most of its time waiting for the disk.
    POSTGRES.sql("alter database " + DatabaseServer.USER + " set synchronous_commit = off");
    POSTGRES.sql("create table folder (id bigint primary key, title text, hits bigint)");
    POSTGRES.sql("create table tag (folder_id bigint, name text)");
    POSTGRES.sql("create table vote (folder_id bigint, choice text, votes int)");
    POSTGRES.sql("create table quota (folder_id bigint, daily bigint)");
    POSTGRES.sql("create table subscriber (folder_id bigint, customer_id bigint)");
    POSTGRES.sql("create table basket (id bigint primary key, note text, items text)");
    POSTGRES.sql("create table scan (id bigint primary key, note text, words oid, image oid)");
    POSTGRES.sql(
        "create table search (id bigint primary key, version bigint, note text, criteria bytea)");
  }

  private Servers() {}

  static long openAccount(DatabaseServer database) {
    long id = ACCOUNTS.incrementAndGet();
    database.sql("insert into account (id, balance, daily) values (" + id + ", 0, 0)");
    return id;
  }

  static int balance(DatabaseServer database, long id) {
    return Integer.parseInt(database.sql("select balance from account where id = " + id).get(0));
  }

  static String redisStore() {
    return "{url: '" + REDIS.url() + "', timeout: 60s}";
  }

  private static DatabaseServer withSchema(DatabaseServer database) {
    database.sql("create table customer (id bigint primary key, points bigint, version bigint)");
    database.sql(
        "create table account (id bigint primary key, balance bigint, note varchar(64),"
            + " opened timestamp(3) null, daily bigint, owner_id bigint)");
    database.sql("create table entry (id bigint primary key, amount bigint, account_id bigint)");
    database.sql("create index entry_account on entry (account_id)");
    return database;
  }
}
