package com.acme.teller;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Loses money as soon as two JVMs deposit at once. */
final class Accounts {
  private final Connection database;

  Accounts(Connection database) {
    this.database = database;
  }

  void deposit(long accountId, long amount) throws SQLException, InterruptedException {
    long balance;
    try (PreparedStatement read =
        database.prepareStatement("select balance from account where id = ?")) {
      read.setLong(1, accountId);
      ResultSet row = read.executeQuery();
      row.next();
      balance = row.getLong(1);
    }
    checkForFraud();
    try (PreparedStatement write =
        database.prepareStatement("update account set balance = ? where id = ?")) {
      write.setLong(1, balance + amount);
      write.setLong(2, accountId);
      write.executeUpdate();
    }
  }

  /** Stands for the work that a real application does between its read and its write. */
  private static void checkForFraud() throws InterruptedException {
    Thread.sleep(2);
  }
}
