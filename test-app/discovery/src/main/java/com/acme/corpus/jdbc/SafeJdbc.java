package com.acme.corpus.jdbc;

import java.sql.SQLException;
import java.util.Locale;

/** Each public method looks like one of {@link RacingJdbc}, and needs no lock. */
public class SafeJdbc {
  private static final String READ_BALANCE = "select balance from account where id = ?";
  private static final String WRITE_BALANCE = "update account set balance = ? where id = ?";

  private final Database database;

  public SafeJdbc(Database database) {
    this.database = database;
  }

  public long depositAndReturnOldBalance(long accountId, long amount) throws SQLException {
    long old = database.queryNumber(READ_BALANCE, accountId);
    database.update("update account set balance = balance + ? where id = ?", amount, accountId);
    return old;
  }

  public void withdrawWithCondition(long accountId, long amount) throws SQLException {
    if (database.queryNumber(READ_BALANCE, accountId) >= amount) {
      String sql = "update account set balance = balance - ? where id = ? and balance >= ?";
      database.update(sql, amount, accountId, amount);
    }
  }

  public int depositIfUnchanged(long accountId, long amount) throws SQLException {
    long old = database.queryNumber(READ_BALANCE, accountId);
    return database.update(WRITE_BALANCE + " and balance = ?", old + amount, accountId, old);
  }

  public int depositWithVersionAndLiterals(long accountId, long amount) throws SQLException {
    long version = database.queryNumber("select version from account where id = " + accountId);
    long balance = database.queryNumber("select balance from account where id = " + accountId);
    String sql = "update account set balance = %d, version = %d where id = %d and version = %d";
    return database.update(
        String.format(Locale.ROOT, sql, balance + amount, version + 1, accountId, version));
  }

  public void depositForUpdate(long accountId, long amount) throws SQLException {
    database.inTransaction(
        () -> {
          long balance = database.queryNumber(READ_BALANCE + " for update", accountId);
          database.update(WRITE_BALANCE, balance + amount, accountId);
        });
  }

  public void depositSerializably(long accountId, long amount) throws SQLException {
    database.inTransaction(
        () -> {
          database.useSerializableIsolation();
          long balance = database.queryNumber(READ_BALANCE, accountId);
          database.update(WRITE_BALANCE, balance + amount, accountId);
        });
  }

  public void depositAfterTouchingRow(long accountId, long amount) throws SQLException {
    database.inTransaction(
        () -> {
          database.update("update account set version = version + 1 where id = ?", accountId);
          long balance = database.queryNumber(READ_BALANCE, accountId);
          database.update(WRITE_BALANCE, balance + amount, accountId);
        });
  }

  public void addFirstEntryUnderAccountLock(long accountId) throws SQLException {
    database.inTransaction(
        () -> {
          database.queryText("select id from account where id = ? for update", accountId);
          if (database.queryText("select 1 from ledger where account_id = ?", accountId) == null) {
            database.update("insert into ledger (account_id, amount) values (?, 0)", accountId);
          }
        });
  }

  public long totalOf(long first, long second) throws SQLException {
    return database.queryNumber(READ_BALANCE, first) + database.queryNumber(READ_BALANCE, second);
  }

  public void addMemberBlindly(String name, String email) throws SQLException {
    database.update("insert into member (name, email) values (?, ?)", name, email);
  }

  public void copyBalanceToAnotherRow(long source, long target) throws SQLException {
    database.update(WRITE_BALANCE, database.queryNumber(READ_BALANCE, source), target);
  }

  public void renameIfOpen(long accountId, String owner) throws SQLException {
    if ("OPEN".equals(database.queryText("select status from account where id = ?", accountId))) {
      database.update("update account set owner = ? where id = ?", owner, accountId);
    }
  }

  /** The check finds the row itself, whose owner stays as it is. */
  public void saveWithSameOwner(long accountId, String owner) throws SQLException {
    if (database.queryNumber("select id from account where owner = ?", owner) == accountId) {
      database.update("update account set owner = ? where id = ?", owner, accountId);
    }
  }

  public void createLoginByMerge(String name) throws SQLException {
    if (database.queryText("select name from login where name = ?", name) == null) {
      database.update("merge into login key (name) values (?)", name);
    }
  }

  public long depositAndReturnNewBalance(long accountId, long amount) throws SQLException {
    database.update("update account set balance = balance + ? where id = ?", amount, accountId);
    return database.queryNumber(READ_BALANCE, accountId);
  }
}
