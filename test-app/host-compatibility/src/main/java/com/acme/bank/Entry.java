package com.acme.bank;

import java.util.concurrent.atomic.AtomicInteger;

/** An argument with nothing public about it. */
final class Entry {
  /** Only a key expression calls the getter, so this counts the times that a rule was applied. */
  static final AtomicInteger KEY_READS = new AtomicInteger();

  private final String branch = "north";
  private final String number;

  Entry(String number) {
    this.number = number;
  }

  String getAccount() {
    KEY_READS.incrementAndGet();
    return number;
  }
}
