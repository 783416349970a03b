package com.acme.bench;

import dev.lockweave.DistributedLock;

/** One method for each rule of rules.yaml, and two that get the same rules from annotations. */
public record LockedService(Runnable body) {
  @DistributedLock(name = "annotated", key = "order.id", waitTime = "5m")
  public void annotated(Order order) {
    body.run();
  }

  @DistributedLock(
      name = "repeat",
      key = "order.id",
      type = "dedupe",
      window = "5m",
      onBusy = "skip")
  public void annotatedDedupe(Order order) {
    body.run();
  }

  public void exclusive(Order order) {
    body.run();
  }

  public void fair(Order order) {
    body.run();
  }

  public void read(Order order) {
    body.run();
  }

  public void write(Order order) {
    body.run();
  }

  public void semaphore(Order order) {
    body.run();
  }

  public void each(Order order) {
    body.run();
  }

  public void dedupe(Order order) {
    body.run();
  }

  public void digest(Order order) {
    body.run();
  }

  public void once(Order order) {
    body.run();
  }
}
