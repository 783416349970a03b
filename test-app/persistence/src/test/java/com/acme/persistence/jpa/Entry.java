package com.acme.persistence.jpa;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Table;

/** A line of an account's statement. */
@Entity
@Table(name = "entry")
public class Entry {
  @Id private long id;
  private long amount;

  @ManyToOne
  @JoinColumn(name = "account_id")
  private Account account;

  protected Entry() {}

  Entry(long id, Account account) {
    this.id = id;
    this.account = account;
  }

  public void setAmount(long amount) {
    this.amount = amount;
  }

  public Account getAccount() {
    return account;
  }
}
