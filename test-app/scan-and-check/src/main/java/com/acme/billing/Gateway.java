package com.acme.billing;

/** Is implemented by a class and by a lambda. */
public interface Gateway {
  void send(String account);

  static Gateway silent() {
    return account -> {};
  }

  /** Gives the argument another name. */
  class Bank implements Gateway {
    @Override
    public void send(String iban) {}
  }
}
