package com.acme.bench;

import dev.lockweave.DistributedLock;

/** Methods whose rules in rules.yaml do not reach the store once their lock is held. */
public final class ReentrantCalls {
  @DistributedLock(name = "call", key = "order.id", waitTime = "0")
  public void annotated(Order order, Runnable body) {
    body.run();
  }

  public void unwoven(Order order, Runnable body) {
    body.run();
  }

  public void off(Order order, Runnable body) {
    body.run();
  }

  public void whenFalse(Order order, Runnable body) {
    body.run();
  }

  public void noKey(Order order, Runnable body) {
    body.run();
  }

  public void path(Order order, Runnable body) {
    body.run();
  }

  public void parts(Order order, Runnable body) {
    body.run();
  }
}
