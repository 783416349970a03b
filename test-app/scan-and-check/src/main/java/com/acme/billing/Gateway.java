package com.acme.billing;

/** Has one implementation that can be woven, and one that cannot. */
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
