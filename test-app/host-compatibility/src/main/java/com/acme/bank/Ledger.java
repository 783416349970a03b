package com.acme.bank;

/** The methods that the rules select. */
final class Ledger {
  void post(Entry entry, Runnable work) {
    work.run();
  }

  synchronized void postInMonitor(Entry entry, Runnable work) {
    work.run();
  }
}
