package com.acme.bank.app;

import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;

/** Reads a balance and writes it back, so that deposits which overlap lose money. */
public class Accounts {
  private final JdbcTemplate database;

  public Accounts(JdbcTemplate database) {
    this.database = database;
  }

  @Transactional
  public void deposit(String account) {
    int balance =
        database.queryForObject("select balance from account where id = ?", Integer.class, account);
    database.update("update account set balance = ? where id = ?", balance + 1, account);
  }
}
