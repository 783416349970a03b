package dev.lockweave.store.jdbc;

import dev.lockweave.host.Log;
import dev.lockweave.store.StoreSettings;
import dev.lockweave.text.Printable;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Objects;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** Opens connections to the database that the settings name, and creates its table if needed. */
final class DatabaseConnector {
  final String name;
  final Duration timeout;

  private final StoreSettings settings;
  private final String url;
  private final SqlDialect dialect;
  private @Nullable DriverLoader loader;
  private @Nullable Driver driver;

  DatabaseConnector(StoreSettings settings) {
    this.settings = settings;
    timeout = settings.timeout;
    url = settings.urls.get(0);
    dialect = SqlDialect.of(url);
    name = Log.scrub("The database " + url.replaceFirst("(?s)[?;].*", ""));
  }

  Connection connect() throws SQLException {
    Properties properties = dialect.driverProperties(timeoutMillis());
    if (settings.username != null) {
      properties.setProperty("user", settings.username);
    }
    if (settings.password != null) {
      properties.setProperty("password", settings.password);
    }
    return driver().connect(url, properties);
  }

  LockTable prepare(Connection connection) throws SQLException {
    try {
      // Unlike the socketTimeout property, this cannot be overridden by the URL.
      connection.setNetworkTimeout(Runnable::run, timeoutMillis());
    } catch (SQLFeatureNotSupportedException | AbstractMethodError oldDriver) {
      Log.debug("The JDBC driver has no network time-out, so its socketTimeout applies.");
    }
    connection.setAutoCommit(true);
    try (Statement statement = connection.createStatement()) {
      dialect.prepareSession(statement, timeoutMillis());
      if (!hasTable(statement)) {
        createTable(statement);
      }
    }
    return new LockTable(connection, dialect, timeoutMillis());
  }

  String describeFailure(Throwable failure) {
    String why = Objects.toString(failure.getMessage(), failure.toString());
    if (why.startsWith("The authentication type 10 is not supported")) {
      why = "the JDBC driver is too old for SCRAM passwords. Set store.driver to 42.2 or later";
    }
    return name + " is unavailable: " + (failure instanceof Error ? failure : why);
  }

  String describeTimeout() {
    return name + " did not answer within " + Printable.duration(timeout);
  }

  /**
   * Makes the next connection load the driver again. A class whose initialisation met a full heap
   * stays unusable, and so does one that was needed while no file could be opened.
   */
  synchronized void forgetDriver() {
    if (loader != null) {
      // Its jar stays open, since the other connection may still load classes from it.
      loader.stopDriverThreads();
    }
    loader = null;
    driver = null;
  }

  synchronized void close() {
    if (loader != null) {
      loader.close();
    }
  }

  private synchronized Driver driver() throws SQLException {
    if (driver == null) {
      // A loader remembers a jar that it could not open, so each attempt has a new one.
      close();
      loader = new DriverLoader(settings.driver);
      driver = loader.driverFor(url, dialect.driverClasses(url));
    }
    return driver;
  }

  private int timeoutMillis() {
    return (int) Math.min(Math.max(timeout.toMillis(), 1), Duration.ofDays(1).toMillis());
  }

  private void createTable(Statement statement) throws SQLException {
    try {
      statement.execute(dialect.createTable());
    } catch (SQLException refused) {
      // Another node may have created it first.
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
    try (ResultSet found = statement.executeQuery(dialect.findTable())) {
      return found.next();
    }
  }
}
