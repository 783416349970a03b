package com.acme.depot;

import dev.lockweave.DistributedLock;
import java.util.List;
import java.util.concurrent.CompletableFuture;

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

  void reserveAll(List<String> skus, Runnable work) {
    work.run();
  }

  void restock(String sku, Runnable work) {
    work.run();
  }

  /** Returns at once, with work that never ends. */
  CompletableFuture<Void> export(String report, Runnable work) {
    work.run();
    return new CompletableFuture<>();
  }

  @DistributedLock(name = "shipment", key = "order", waitTime = "0")
  void ship(String order, Runnable work) {
    work.run();
  }
}
