package com.acme.billing;

/** Stands for the database, which every node shares. */
public interface Ledger {
  void write(Object entry);
}
