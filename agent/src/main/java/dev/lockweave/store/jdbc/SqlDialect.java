package dev.lockweave.store.jdbc;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.function.UnaryOperator;

/** What differs between databases. The table is a stored format. */
public enum SqlDialect {
  POSTGRESQL(
      "floor(extract(epoch FROM statement_timestamp()) * 1000)::bigint",
      "SELECT 1 WHERE to_regclass('lockweave_locks') IS NOT NULL",
      1) {
    @Override
    List<String> drivers() {
      return Arrays.asList("org.postgresql.Driver");
    }

    @Override
    String createTable() {
      return table("VARCHAR(65) COLLATE \"C\"", "BYTEA");
    }

    @Override
    String unlessChanged() {
      return " ON CONFLICT (id) DO UPDATE SET "
          + assignments(column -> "EXCLUDED." + column)
          + " WHERE lockweave_locks.stamp = EXCLUDED.prior_stamp";
    }

    @Override
    String delete(String condition) {
      return "DELETE FROM lockweave_locks WHERE id IN (SELECT id FROM lockweave_locks WHERE "
          + condition
          + " FOR UPDATE SKIP LOCKED)";
    }

    @Override
    void limitConnecting(Properties driver, long millis) {
      driver.setProperty("connectTimeout", Long.toString(seconds(millis)));
      driver.setProperty("socketTimeout", Long.toString(seconds(millis)));
      driver.setProperty("ApplicationName", "lockweave");
    }

    @Override
    List<String> session(long millis) {
      return Arrays.asList(
          "SET statement_timeout = " + millis,
          // A plan that is made while the table is empty is still used when it has filled.
          "SET enable_seqscan = off",
          "SELECT set_config('synchronous_commit', 'on', false)"
              + " WHERE current_setting('synchronous_commit') = 'off'");
    }
  },

  MYSQL(
      "TIMESTAMPDIFF(MICROSECOND, '1970-01-01 00:00:00', UTC_TIMESTAMP(6)) DIV 1000",
      "SELECT 1 FROM information_schema.tables"
          + " WHERE table_schema = DATABASE() AND table_name = 'lockweave_locks'",
      2) {
    @Override
    List<String> drivers() {
      return Arrays.asList("com.mysql.cj.jdbc.Driver", "org.mariadb.jdbc.Driver");
    }

    @Override
    String createTable() {
      return table("VARCHAR(65) CHARACTER SET ascii COLLATE ascii_bin", "MEDIUMBLOB")
          + " ENGINE = InnoDB";
    }

    @Override
    String unlessChanged() {
      return " ON DUPLICATE KEY UPDATE "
          + assignments(c -> "IF(stamp = VALUES(prior_stamp), VALUES(" + c + "), " + c + ")");
    }

    @Override
    String delete(String condition) {
      return "DELETE FROM lockweave_locks WHERE " + condition + " ORDER BY id";
    }

    @Override
    void limitConnecting(Properties driver, long millis) {
      driver.setProperty("connectTimeout", Long.toString(millis));
      driver.setProperty("socketTimeout", Long.toString(millis));
    }

    @Override
    List<String> session(long millis) {
      long seconds = seconds(millis);
      return Arrays.asList(
          "SET SESSION innodb_lock_wait_timeout = " + seconds + ", lock_wait_timeout = " + seconds);
    }
  };

  /** The database's time, in milliseconds since 1970. */
  final String clock;

  /** A query with a row if the table exists. */
  final String findTable;

  /** The most that one row adds to a write's count, which it does only if it was written. */
  final int countPerRow;

  SqlDialect(String clock, String findTable, int countPerRow) {
    this.clock = clock;
    this.findTable = findTable;
    this.countPerRow = countPerRow;
  }

  /** Throws {@link IllegalArgumentException}, which does not quote the URL, for any other. */
  public static SqlDialect of(String url) {
    if (url.startsWith("jdbc:postgresql:")) {
      return POSTGRESQL;
    }
    if (url.startsWith("jdbc:mysql:") || url.startsWith("jdbc:mariadb:")) {
      return MYSQL;
    }
    throw new IllegalArgumentException(
        "The URL of a database must start with jdbc:postgresql:, jdbc:mariadb: or jdbc:mysql:");
  }

  abstract List<String> drivers();

  abstract String createTable();

  /** The end of an insert that overwrites a row only if it still has the stamp that was read. */
  abstract String unlessChanged();

  /** A delete that cannot deadlock with a write in order of id. */
  abstract String delete(String condition);

  abstract void limitConnecting(Properties driver, long millis);

  /** What a new connection runs, above all so that the server gives up when the agent does. */
  abstract List<String> session(long millis);

  static String table(String id, String bytes) {
    return String.format(
        "CREATE TABLE lockweave_locks (id %1$s NOT NULL PRIMARY KEY, lock_key %2$s NOT NULL,"
            + " owner %2$s NOT NULL, holder %2$s NOT NULL, evicted %2$s NOT NULL,"
            + " waiters %2$s NOT NULL, running BOOLEAN NOT NULL, expires_at BIGINT NOT NULL,"
            + " window_ends BIGINT NOT NULL, prior_stamp BIGINT NOT NULL, stamp BIGINT NOT NULL)",
        id, bytes);
  }

  /** The stamp comes last, because in MySQL each assignment sees the ones before it. */
  static String assignments(UnaryOperator<String> value) {
    return Arrays.stream(Row.CHANGING.split(", ", -1))
        .map(column -> column + " = " + value.apply(column))
        .collect(joining(", "));
  }

  static long seconds(long millis) {
    return (millis + 999) / 1000;
  }
}
