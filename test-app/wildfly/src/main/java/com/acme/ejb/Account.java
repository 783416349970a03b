package com.acme.ejb;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

/** It has no version, so nothing but the lock prevents a lost update. */
@Entity
public class Account {
  @Id private long id;
  private long balance;

  public void deposit() {
    balance++;
  }
}
