package com.acme.persistence;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;

/** The databases that the forking test has started, and a second user of them. */
public enum Database {
  POSTGRES,
  /** Its default isolation is repeatable read. */
  MARIADB;

  private static final String USER = "tester";
  private static final String PASSWORD = "open-sesame";

  private HikariDataSource pool;

  public String url() {
    return System.getProperty(name());
  }

  public synchronized DataSource pool() {
    if (pool == null) {
      pool = newPool();
    }
    return pool;
  }

  public HikariDataSource newPool() {
    HikariDataSource created = new HikariDataSource();
    created.setJdbcUrl(url());
    created.setUsername(USER);
    created.setPassword(PASSWORD);
    created.setMinimumIdle(0);
    return created;
  }

  /** A connection of the driver's own, with auto-commit off. */
  public Connection begin() throws SQLException {
    Connection connection = DriverManager.getConnection(url(), USER, PASSWORD);
    connection.setAutoCommit(false);
    return connection;
  }

  /** Commits at once, as another node would while it holds the lock. */
  public void update(String sql) throws SQLException {
    try (Connection connection = pool().getConnection()) {
      update(connection, sql);
    }
  }

  public long query(String sql) throws SQLException {
    try (Connection connection = pool().getConnection()) {
      return query(connection, sql);
    }
  }

  public static void update(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  public static long query(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      rows.next();
      return rows.getLong(1);
    }
  }
}
