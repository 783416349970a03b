package com.acme.reports;

import java.util.concurrent.locks.LockSupport;

/** The methods that the rules select. */
final class Reports {
  private Reports() {}

  static void slow() {
    outlastLease();
  }

  private static void outlastLease() {
    long end = System.nanoTime() + 1_500_000_000L;
    while (System.nanoTime() - end < 0) {
      LockSupport.parkNanos(end - System.nanoTime());
    }
  }

  /** A log handler calls this, and it too runs for longer than its lease. */
  static void audit(Runnable work) {
    work.run();
    outlastLease();
  }

  static void quick(Runnable work) {
    work.run();
  }
}
