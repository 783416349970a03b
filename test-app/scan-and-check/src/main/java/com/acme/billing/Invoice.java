package com.acme.billing;

/** A bean with no toString() of its own. */
public class Invoice {
  private long customerId;

  public long getCustomerId() {
    return customerId;
  }
}
