package dev.lockweave.bench;

import com.acme.bench.Order;

/** Runs a body under one contender's lock on the order's key. */
interface LockedRunner {
  void run(Order order, Runnable body) throws InterruptedException;
}
