package com.acme.corpus.hibernate;

import javax.persistence.Entity;
import javax.persistence.Id;

@Entity
public class Wallet {
  @Id long id;
  long balance;
  String label;

  void add(long amount) {
    balance += amount;
  }
}
