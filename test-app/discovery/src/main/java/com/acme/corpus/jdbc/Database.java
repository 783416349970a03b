package com.acme.corpus.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;

/** The kind of helper that applications on plain JDBC have. It is for one thread. */
public final class Database {
  interface Work {
    void run() throws SQLException;
  }

  private final DataSource pool;
  private Connection transaction;

  public Database(DataSource pool) {
    this.pool = pool;
  }

  void inTransaction(Work work) throws SQLException {
    try (Connection connection = pool.getConnection()) {
      connection.setAutoCommit(false);
      transaction = connection;
      work.run();
      connection.commit();
    } finally {
      transaction = null;
    }
  }

  void useSerializableIsolation() throws SQLException {
    transaction.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
  }

  long queryNumber(String sql, Object... values) throws SQLException {
    return Long.parseLong(queryText(sql, values));
  }

  /** The first column of the first row, or null. With no values, it uses a plain statement. */
  public String queryText(String sql, Object... values) throws SQLException {
    try (Connection borrowed = borrow();
        Statement statement = create(borrowed, sql, values);
        ResultSet rows =
            values.length == 0
                ? statement.executeQuery(sql)
                : ((PreparedStatement) statement).executeQuery()) {
      return rows.next() ? rows.getString(1) : null;
    }
  }

  int update(String sql, Object... values) throws SQLException {
    try (Connection borrowed = borrow();
        Statement statement = create(borrowed, sql, values)) {
      return values.length == 0
          ? statement.executeUpdate(sql)
          : ((PreparedStatement) statement).executeUpdate();
    }
  }

  /** Returns null inside a transaction, whose connection must stay open. */
  private Connection borrow() throws SQLException {
    return transaction == null ? pool.getConnection() : null;
  }

  private Statement create(Connection borrowed, String sql, Object[] values) throws SQLException {
    Connection connection = borrowed == null ? transaction : borrowed;
    if (values.length == 0) {
      return connection.createStatement();
    }
    PreparedStatement statement = connection.prepareStatement(sql);
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    return statement;
  }
}
