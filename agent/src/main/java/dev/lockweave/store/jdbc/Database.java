package dev.lockweave.store.jdbc;

import dev.lockweave.host.Log;
import dev.lockweave.store.StoreSettings;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Objects;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** Opens connections to the database that the settings name, and sees that it has the table. */
final class Database {
  final String name;
  final Duration timeout;

  private final StoreSettings settings;
  private final String url;
  private final SqlDialect dialect;
  private final DriverLoader loader;
  private @Nullable Driver driver;

  Database(StoreSettings settings) {
    this.settings = settings;
    timeout = settings.timeout;
    url = settings.urls.get(0);
    dialect = SqlDialect.of(url);
    name = Log.scrub("The database " + url.replaceFirst("(?s)[?;].*", ""));
    loader = new DriverLoader(settings.driver);
  }

  Connection connect() throws SQLException {
    Properties properties = new Properties();
    dialect.limitConnecting(properties, millis());
    if (settings.username != null) {
      properties.setProperty("user", settings.username);
    }
    if (settings.password != null) {
      properties.setProperty("password", settings.password);
    }
    return driver().connect(url, properties);
  }

  Table prepare(Connection connection) throws SQLException {
    connection.setNetworkTimeout(Runnable::run, millis());
    connection.setAutoCommit(true);
    // Anything stricter makes MySQL lock gaps, and PostgreSQL fail a write that had to wait.
    connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
    try (Statement statement = connection.createStatement()) {
      for (String sql : dialect.session(millis())) {
        statement.execute(sql);
      }
      if (!hasTable(statement)) {
        createTable(statement);
      }
    }
    return new Table(connection, dialect);
  }

  String unavailable(Throwable failure) {
    String why = Objects.toString(failure.getMessage(), failure.toString());
    return name + " is unavailable: " + (failure instanceof Error ? failure : why);
  }

  void close() {
    loader.close();
  }

  private synchronized Driver driver() throws SQLException {
    if (driver == null) {
      driver = loader.driverFor(url, dialect.drivers());
    }
    return driver;
  }

  private int millis() {
    return (int) Math.min(Math.max(timeout.toMillis(), 1), Duration.ofDays(1).toMillis());
  }

  private void createTable(Statement statement) throws SQLException {
    try {
      statement.execute(dialect.createTable());
    } catch (SQLException refused) {
      // Another node may have been quicker.
      if (!hasTable(statement)) {
        throw new SQLException(
            "its table is missing and could not be created ("
                + String.valueOf(refused.getMessage()).replaceAll("\\s+", " ")
                + "). Create it, and grant SELECT, INSERT, UPDATE and DELETE on it: "
                + dialect.createTable(),
            refused);
      }
    }
  }

  private boolean hasTable(Statement statement) throws SQLException {
    try (ResultSet found = statement.executeQuery(dialect.findTable)) {
      return found.next();
    }
  }
}
