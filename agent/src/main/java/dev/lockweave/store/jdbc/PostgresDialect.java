package dev.lockweave.store.jdbc;

import dev.lockweave.host.Log;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Properties;

/**
 * PostgreSQL. A pooler such as PgBouncer gives the same session to the application's next
 * transaction. So no setting is left in it, and statements are prepared only where there is none.
 */
final class PostgresDialect extends SqlDialect {
  /** The driver's default: a statement is prepared on the server at its fifth use. */
  private static final int PREPARE_THRESHOLD = 5;

  private final boolean urlSetsPrepareThreshold;

  PostgresDialect(String url) {
    urlSetsPrepareThreshold = url.contains("prepareThreshold=");
  }

  @Override
  List<String> driverClasses(String url) {
    return Collections.singletonList("org.postgresql.Driver");
  }

  @Override
  Properties driverProperties(long timeoutMillis) {
    Properties properties = new Properties();
    String seconds = Long.toString(secondsRoundedUp(timeoutMillis));
    properties.setProperty("connectTimeout", seconds);
    properties.setProperty("socketTimeout", seconds);
    properties.setProperty("ApplicationName", "lockweave");
    properties.setProperty("prepareThreshold", "0");
    // The driver then sends its own settings when it logs in, and not with SET.
    properties.setProperty("assumeMinServerVersion", "9.5");
    return properties;
  }

  /** At login a pooler makes up a process id, since the client has no server process of its own. */
  @Override
  void prepareSession(Statement statement, long timeoutMillis) throws SQLException {
    Connection connection = statement.getConnection();
    Class<?> type = connection.getClass();
    try {
      Object processAtLogin = type.getMethod("getBackendPID").invoke(connection);
      if (!urlSetsPrepareThreshold && isTrue(statement, "pg_backend_pid() = " + processAtLogin)) {
        type.getMethod("setPrepareThreshold", int.class).invoke(connection, PREPARE_THRESHOLD);
      }
    } catch (ReflectiveOperationException oldDriver) {
      Log.debug("The JDBC driver cannot tell whether there is a pooler, so nothing is prepared.");
    }
  }

  @Override
  List<String> transactionStart(boolean writes, long timeoutMillis) {
    List<String> statements = new ArrayList<>();
    // A stricter level would fail a write that had to wait for another node's.
    statements.add("BEGIN ISOLATION LEVEL READ COMMITTED");
    // The server gives up when the agent does, so blocked statements do not pile up.
    statements.add("SET LOCAL statement_timeout = " + timeoutMillis);
    // A prepared statement would otherwise keep a plan that was made for the empty table.
    statements.add("SET LOCAL enable_seqscan = off");
    if (writes) {
      statements.add(
          "SELECT set_config('synchronous_commit', 'on', true)"
              + " WHERE current_setting('synchronous_commit') = 'off'");
    }
    return statements;
  }

  @Override
  String currentMillis() {
    return "floor(extract(epoch FROM statement_timestamp()) * 1000)::bigint";
  }

  @Override
  String findTable() {
    return "SELECT 1 WHERE to_regclass('lockweave_locks') IS NOT NULL";
  }

  @Override
  String createTable() {
    return createTable("VARCHAR(65) COLLATE \"C\"", "BYTEA");
  }

  @Override
  String updateIfUnchanged() {
    return " ON CONFLICT (id) DO UPDATE SET "
        + assignments(column -> "EXCLUDED." + column)
        + " WHERE lockweave_locks.stamp = EXCLUDED.prior_stamp";
  }

  /** A release has no lease, and its claim travels in {@code holder}, where it also stays. */
  @Override
  Optional<String> grantOrFree(String values) {
    String now = currentMillis();
    return Optional.of(
        String.join(
            " ",
            "INSERT INTO lockweave_locks AS stored (" + LockRow.COLUMNS + ")",
            "SELECT id, lock_key, CASE WHEN lease > 0 THEN claim ELSE '' END, claim, '', '', lease > 0,",
            now + " + greatest(lease, window_length), " + now + " + window_length, 0, ?",
            "FROM (VALUES " + values + ") AS asked (id, lock_key, claim, lease, window_length)",
            "WHERE lease > 0 OR claim = (SELECT owner FROM lockweave_locks WHERE id = asked.id)",
            "ON CONFLICT (id) DO UPDATE SET owner = EXCLUDED.owner, holder = EXCLUDED.holder,",
            "running = EXCLUDED.running, expires_at = EXCLUDED.expires_at,",
            "window_ends = EXCLUDED.window_ends, prior_stamp = stored.stamp, stamp = EXCLUDED.stamp",
            "WHERE CASE WHEN EXCLUDED.running THEN stored.waiters = ''",
            "AND stored.expires_at < least(?, " + now + ")",
            "ELSE stored.owner = EXCLUDED.holder AND stored.expires_at > EXCLUDED.expires_at END",
            "RETURNING id, " + now));
  }

  @Override
  int updateCountPerRow() {
    return 1;
  }

  @Override
  String delete(String condition) {
    return "DELETE FROM lockweave_locks WHERE id IN (SELECT id FROM lockweave_locks WHERE "
        + condition
        + " FOR UPDATE SKIP LOCKED)";
  }

  @Override
  List<String> describeSafety(Statement statement) throws SQLException {
    List<String> lines = new ArrayList<>();
    if (isTrue(statement, "current_setting('transaction_read_only') = 'on'")) {
      lines.add("The server is a standby, or read-only, so it grants no locks.");
    }
    if (isTrue(statement, "current_setting('fsync') = 'off'")) {
      lines.add("fsync is off, so a crash of the server's machine can lose locks.");
    } else if (isTrue(
        statement, "relpersistence <> 'p' FROM pg_class WHERE oid = 'lockweave_locks'::regclass")) {
      lines.add("The table is unlogged, so a crash or a failover loses every lock.");
    } else {
      lines.add("Commits are flushed to disk, so locks outlast a crash.");
    }
    if (isTrue(
        statement,
        "current_setting('synchronous_standby_names') <> ''"
            + " AND current_setting('synchronous_commit') <> 'local'")) {
      lines.add("Replication is synchronous, so a failover to such a standby keeps every lock.");
    } else {
      lines.add("No standby confirms commits, so a failover can lose the newest locks.");
    }
    return lines;
  }
}
