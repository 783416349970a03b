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
    POSTGRES.sql(
        """
        create table folder (id bigint primary key, title text, hits bigint);
        create table tag (folder_id bigint, name text);
        create table vote (folder_id bigint, choice text, votes int);
        create table quota (folder_id bigint, daily bigint);
        create table subscriber (folder_id bigint, customer_id bigint);
        create table voucher (id bigint primary key);
        create table coupon (id bigint primary key, used boolean);
        create table card (id bigint primary key, kind text, daily bigint, state text,
          holder_id bigint);
        create table card_usage (id bigint primary key, uses bigint);
        create table gift_card (id bigint primary key, credit bigint);
        create table basket (id bigint primary key, note text, items text);
        create table subscription (id bigint primary key, note text, topics text, keywords text);
        create table scan (id bigint primary key, note text, words oid, image oid);
        create table search (id bigint primary key, version bigint, note text, criteria bytea);

        create table playlist (id bigint primary key, title text);
        create table track (id bigint primary key, playlist_id bigint, place int, bonus_of bigint,
          bonus_place int, theme_of bigint, mood text, encore_of bigint, city text, hit_of bigint);
        create table song (playlist_id bigint, place int, name text);
        create table genre (playlist_id bigint, name text);
        create table play (playlist_id bigint, name text, times int);
        create table queued (playlist_id bigint, place int, track_id bigint);
        create table shortcut (playlist_id bigint, button text, track_id bigint);
        create table tour (id bigint primary key, title text);
        create table concert (tour_id bigint, name text, city text, opener_id bigint,
          status text default 'planned');
        create table leg (tour_id bigint, place int, city text);
        create table booking (tour_id bigint, weekday text, city text);
        create table fee (tour_id bigint, city text, amount int);
        create table request (tour_id bigint, track_id bigint, times int);

        create table parcel (id bigint primary key, note text, payer_id bigint, depot_code text,
          shelf_id bigint, shelf_row bigint, sender_id bigint, carrier_id bigint, weight bigint,
          scans bigint);
        create table label (id bigint primary key, parcel_id bigint, spare_of bigint);
        create table handover (account_id bigint, turn bigint, witness_id bigint);
        create table receipt (id bigint primary key);
        create table depot (id bigint primary key, code text);
        create table shelf (id bigint, row_no bigint, note text, keeper_id bigint);
        create table locker (id bigint primary key);
        create table locker_parcel (locker_id bigint, parcel_id bigint);
        create table invoice (id bigint primary key, total bigint, payer_kind text, payer_id bigint);
        create table invoice_delivery (invoice_id bigint primary key, address text);
        create table remark (id bigint primary key, invoice_id bigint, words text);
        create table remittance (id bigint primary key, reference text, amount bigint, bank text);
        create table card_payment (id bigint primary key, card text, terminal text);
        create table payment_subject (payment_id bigint, kind text, subject_id bigint);
        create table contract (id bigint primary key, pages bigint);
        create table counter (id bigint primary key, hits bigint);
        create table branch (id bigint primary key, country text, code bigint, visits bigint);
        create table visit (id bigint primary key, country text, code bigint);
        create table product (id bigint primary key, stock bigint, amount numeric(8, 2),
          currency text, labels varchar[], size jsonb, grams bigint, updated timestamptz,
          deleted boolean);
        create table route (id bigint primary key, name text, driver text);
        create table waypoint (route_id bigint, name text);
        create table toll (route_id bigint, place int, amount int)
        """);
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
