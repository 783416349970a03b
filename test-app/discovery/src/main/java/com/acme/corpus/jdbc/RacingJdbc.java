package com.acme.corpus.jdbc;

import java.sql.SQLException;
import java.util.List;

/** Each public method races with itself on another node. */
public class RacingJdbc {
  private final Database database;

  public RacingJdbc(Database database) {
    this.database = database;
  }

  public void deposit(long accountId, long amount) throws SQLException {
    long balance = database.queryNumber("select balance from account where id = ?", accountId);
    database.update("update account set balance = ? where id = ?", balance + amount, accountId);
  }

  public void chargeWithLiterals(long fee, long accountId) throws SQLException {
    long balance = database.queryNumber("select balance from account where id = " + accountId);
    database.update("update account set balance = " + (balance - fee) + " where id = " + accountId);
  }

  public void withdraw(long accountId, long amount) throws SQLException {
    database.inTransaction(
        () -> {
          if (database.queryNumber("select balance from account where id = ?", accountId)
              >= amount) {
            database.update(
                "update account set balance = balance - ? where id = ?", amount, accountId);
          }
        });
  }

  public void transfer(long from, long to, long amount) throws SQLException {
    database.inTransaction(
        () -> {
          long debited = balanceOf(from) - amount;
          long credited = balanceOf(to) + amount;
          setBalance(from, debited);
          setBalance(to, credited);
        });
  }

  public void payInterest(List<Long> accountIds) throws SQLException {
    database.inTransaction(
        () -> {
          for (long id : accountIds) {
            setBalance(id, balanceOf(id) + 7);
          }
        });
  }

  /** Under auto-commit, the row's lock ends with the statement that took it. */
  public void depositForUpdateWithNoTransaction(long accountId, long amount) throws SQLException {
    long balance =
        database.queryNumber("select balance from account where id = ? for update", accountId);
    setBalance(accountId, balance + amount);
  }

  private long balanceOf(long id) throws SQLException {
    return database.queryNumber("select balance from account where id = ?", id);
  }

  private void setBalance(long id, long balance) throws SQLException {
    database.update("update account set balance = ? where id = ?", balance, id);
  }

  public void takeSeat(String hall, int seatNo, String customer) throws SQLException {
    String sql = "select count(*) from seat where hall = ? and seat_no = ? and taken = false";
    if (database.queryNumber(sql, hall, seatNo) > 0) {
      database.update("update seat set taken = true where hall = ? and seat_no = ?", hall, seatNo);
      database.update("insert into ledger values (?, 30)", customer.length());
    }
  }

  public void register(String name, String email) throws SQLException {
    if (database.queryText("select id from member where email = ?", email) == null) {
      database.update("insert into member (name, email) values (?, ?)", name, email);
    }
  }

  public void createLoginWithLiterals(String name) throws SQLException {
    if (database.queryText("select name from login where name = '" + name + "'") == null) {
      database.update("insert into login values ('" + name + "')");
    }
  }

  public void bookAtMostOneRoom(String customer, int room) throws SQLException {
    if (database.queryNumber("select count(*) from booking where customer = ?", customer) < 1) {
      database.update("insert into booking (customer, room) values (?, ?)", customer, room);
    }
  }

  public void createInvoice(String customer) throws SQLException {
    long id = database.queryNumber("select coalesce(max(id), 0) + 1 from invoice");
    database.update("insert into invoice (id, customer) values (?, ?)", id, customer);
  }

  public void countVisit(String page) throws SQLException {
    if (database.update("update page_visits set visits = visits + 1 where page = ?", page) == 0) {
      database.update("insert into page_visits (page, visits) values (?, 1)", page);
    }
  }

  /** The row's key is no argument. */
  public void rewardByEmail(String email) throws SQLException {
    String customer = email.substring(0, email.indexOf('@'));
    long points = database.queryNumber("select points from points where customer = ?", customer);
    database.update("update points set points = ? where customer = ?", points + 10, customer);
  }
}
