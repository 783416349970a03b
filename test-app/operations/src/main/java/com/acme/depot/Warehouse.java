package com.acme.depot;

import dev.lockweave.DistributedLock;

/** The methods that rules select. Each does the work that it is given. */
final class Warehouse {
  void reserve(String sku, Runnable work) {
    work.run();
  }

  void debit(String account, Runnable work) {
    work.run();
  }

  void browse(String shelf, Runnable work) {
    work.run();
  }

  void refund(String order, Runnable work) {
    work.run();
  }

  @DistributedLock(name = "shipment", key = "order", waitTime = "0")
  void ship(String order, Runnable work) {
    work.run();
  }
}
