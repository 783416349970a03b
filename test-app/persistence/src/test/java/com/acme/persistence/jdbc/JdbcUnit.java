package com.acme.persistence.jdbc;

import com.acme.persistence.Database;
import com.acme.persistence.UnitOfWork;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/** A transaction on a plain connection. */
record JdbcUnit(Connection connection) implements UnitOfWork {
  @Override
  public long read(long id) throws SQLException {
    try (PreparedStatement query =
        connection.prepareStatement("select balance from account where id = ?")) {
      query.setLong(1, id);
      ResultSet row = query.executeQuery();
      row.next();
      return row.getLong(1);
    }
  }

  @Override
  public void deposit(long id) throws SQLException {
    long balance = read(id);
    try (PreparedStatement update =
        connection.prepareStatement("update account set balance = ? where id = ?")) {
      update.setLong(1, balance + 1);
      update.setLong(2, id);
      update.executeUpdate();
    }
  }

  @Override
  public void execute(String sql) throws SQLException {
    Database.update(connection, sql);
  }

  @Override
  public void commit() throws SQLException {
    connection.commit();
  }

  @Override
  public void rollback() throws SQLException {
    connection.rollback();
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
