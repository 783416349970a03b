package dev.lockweave.store.jdbc;

import static java.util.stream.Collectors.joining;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.function.UnaryOperator;

/** What differs between databases. The table is a stored format. */
public abstract class SqlDialect {

  /** Throws {@link IllegalArgumentException}, which does not quote the URL, for any other. */
  public static SqlDialect of(String url) {
    if (url.startsWith("jdbc:postgresql:")) {
      return new PostgresDialect(url);
    }
    if (url.startsWith("jdbc:mysql:") || url.startsWith("jdbc:mariadb:")) {
      return new MySqlDialect();
    }
    throw new IllegalArgumentException(
        "The URL of a database must start with jdbc:postgresql:, jdbc:mariadb: or jdbc:mysql:");
  }

  abstract List<String> driverClasses(String url);

  abstract Properties driverProperties(long timeoutMillis);

  /** Sets up a new connection. */
  abstract void prepareSession(Statement statement, long timeoutMillis) throws SQLException;

  /**
   * The statements that open a transaction around one read or write, which a COMMIT then follows in
   * the same round trip. Empty if auto-commit is enough.
   */
  abstract List<String> transactionStart(boolean writes, long timeoutMillis);

  /** An expression for the database's time, in milliseconds since 1970. */
  abstract String currentMillis();

  /** A query that has a row if the table exists. */
  abstract String findTable();

  abstract String createTable();

  /** The end of an insert that overwrites a row only if it still has the stamp that was read. */
  abstract String updateIfUnchanged();

  /**
   * The statement for {@link LockTable#grantOrFree}, if the database can say which rows it wrote.
   * Its parameters are the new stamp, then those in {@code values}, then the time before which a
   * row must have expired to be granted. It returns the id of each written row, and the time.
   */
  Optional<String> grantOrFree(String values) {
    return Optional.empty();
  }

  /** The most that one row adds to a write's update count, which it does only if it was written. */
  abstract int updateCountPerRow();

  /** A delete that cannot deadlock with a write in order of id. */
  abstract String delete(String condition);

  /** What the server's settings mean for the safety of locks. One line each. */
  abstract List<String> describeSafety(Statement statement) throws SQLException;

  static String createTable(String idType, String bytesType) {
    return String.format(
        "CREATE TABLE lockweave_locks (id %1$s NOT NULL PRIMARY KEY, lock_key %2$s NOT NULL,"
            + " owner %2$s NOT NULL, holder %2$s NOT NULL, evicted %2$s NOT NULL,"
            + " waiters %2$s NOT NULL, running BOOLEAN NOT NULL, expires_at BIGINT NOT NULL,"
            + " window_ends BIGINT NOT NULL, prior_stamp BIGINT NOT NULL, stamp BIGINT NOT NULL)",
        idType, bytesType);
  }

  /** The stamp comes last, because in MySQL each assignment sees the ones before it. */
  static String assignments(UnaryOperator<String> valueOfColumn) {
    return Arrays.stream(LockRow.UPDATED_COLUMNS.split(", ", -1))
        .map(column -> column + " = " + valueOfColumn.apply(column))
        .collect(joining(", "));
  }

  static long secondsRoundedUp(long millis) {
    return (millis + 999) / 1000;
  }

  /** Whether the server finds an SQL condition true. */
  static boolean isTrue(Statement statement, String condition) throws SQLException {
    try (ResultSet result = statement.executeQuery("SELECT " + condition)) {
      return result.next() && result.getBoolean(1);
    }
  }
}
