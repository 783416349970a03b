package dev.lockweave.store.jdbc;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Properties;

/** MySQL and MariaDB. */
final class MySqlDialect extends SqlDialect {
  private static final String LOGS_STATEMENTS = "@@log_bin AND @@binlog_format = 'STATEMENT'";
  private static final String OWN_TABLE =
      " FROM information_schema.tables"
          + " WHERE table_schema = DATABASE() AND table_name = 'lockweave_locks'";

  @Override
  List<String> driverClasses(String url) {
    if (url.startsWith("jdbc:mariadb:")) {
      return Collections.singletonList("org.mariadb.jdbc.Driver");
    }
    // Connector/J 5 comes last, because later releases print a warning when its class is loaded.
    return Arrays.asList(
        "com.mysql.cj.jdbc.Driver", "org.mariadb.jdbc.Driver", "com.mysql.jdbc.Driver");
  }

  @Override
  Properties driverProperties(long timeoutMillis) {
    Properties properties = new Properties();
    properties.setProperty("connectTimeout", Long.toString(timeoutMillis));
    properties.setProperty("socketTimeout", Long.toString(timeoutMillis));
    return properties;
  }

  @Override
  void prepareSession(Statement statement, long timeoutMillis) throws SQLException {
    // The server gives up when the agent does, so blocked statements do not pile up.
    long seconds = secondsRoundedUp(timeoutMillis);
    statement.execute(
        "SET SESSION innodb_lock_wait_timeout = " + seconds + ", lock_wait_timeout = " + seconds);
    // READ COMMITTED takes no gap locks, but InnoDB refuses it with a binary log of statements.
    int isolation =
        isTrue(statement, LOGS_STATEMENTS)
            ? Connection.TRANSACTION_REPEATABLE_READ
            : Connection.TRANSACTION_READ_COMMITTED;
    statement.getConnection().setTransactionIsolation(isolation);
  }

  @Override
  List<String> transactionStart(boolean writes, long timeoutMillis) {
    return Collections.emptyList();
  }

  @Override
  String currentMillis() {
    return "TIMESTAMPDIFF(MICROSECOND, '1970-01-01 00:00:00', UTC_TIMESTAMP(6)) DIV 1000";
  }

  @Override
  String findTable() {
    return "SELECT 1" + OWN_TABLE;
  }

  @Override
  String createTable() {
    return createTable("VARCHAR(65) CHARACTER SET ascii COLLATE ascii_bin", "MEDIUMBLOB")
        + " ENGINE = InnoDB";
  }

  @Override
  String updateIfUnchanged() {
    return " ON DUPLICATE KEY UPDATE "
        + assignments(c -> "IF(stamp = VALUES(prior_stamp), VALUES(" + c + "), " + c + ")");
  }

  @Override
  int updateCountPerRow() {
    return 2;
  }

  @Override
  String delete(String condition) {
    return "DELETE FROM lockweave_locks WHERE " + condition + " ORDER BY id";
  }

  @Override
  List<String> describeSafety(Statement statement) throws SQLException {
    List<String> lines = new ArrayList<>();
    if (isTrue(statement, "@@read_only")) {
      lines.add("The server is read-only, as a replica is. Locks belong on the primary.");
    }
    if (isTrue(statement, "engine <> 'InnoDB'" + OWN_TABLE)) {
      lines.add("The table is not InnoDB, so a crash can lose locks.");
    } else if (isTrue(statement, "@@innodb_flush_log_at_trx_commit IN (0, 2)")) {
      lines.add("innodb_flush_log_at_trx_commit is not 1, so a crash can lose the newest locks.");
    } else {
      lines.add("Commits are flushed to disk, so locks outlast a crash.");
    }
    if (isSemiSynchronous(statement)) {
      lines.add("Replication is semi-synchronous: the replica that confirmed a lock has it.");
    } else {
      lines.add("No replica confirms commits, so a failover can lose the newest locks.");
    }
    if (isTrue(statement, LOGS_STATEMENTS)) {
      lines.add("binlog_format is STATEMENT, so the agent uses REPEATABLE READ.");
    }
    return lines;
  }

  private static boolean isSemiSynchronous(Statement statement) throws SQLException {
    String query =
        "SHOW GLOBAL STATUS WHERE Value = 'ON' AND Variable_name"
            + " IN ('Rpl_semi_sync_master_status', 'Rpl_semi_sync_source_status')";
    try (ResultSet found = statement.executeQuery(query)) {
      return found.next();
    }
  }
}
