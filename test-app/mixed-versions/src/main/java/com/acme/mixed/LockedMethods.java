package com.acme.mixed;

import java.util.concurrent.CountDownLatch;

/** A method for each type of lock. Those that end in "Waiting" wait where the others refuse. */
public final class LockedMethods {
  private final CountDownLatch entered = new CountDownLatch(1);
  private final CountDownLatch allowedToEnd = new CountDownLatch(1);

  public void exclusive(String key) throws InterruptedException {
    body();
  }

  public void exclusiveWaiting(String key) throws InterruptedException {
    body();
  }

  public void fair(String key) throws InterruptedException {
    body();
  }

  public void fairWaiting(String key) throws InterruptedException {
    body();
  }

  public void read(String key) throws InterruptedException {
    body();
  }

  public void readWaiting(String key) throws InterruptedException {
    body();
  }

  public void write(String key) throws InterruptedException {
    body();
  }

  public void writeWaiting(String key) throws InterruptedException {
    body();
  }

  public void semaphore(String key) throws InterruptedException {
    body();
  }

  public void semaphoreWaiting(String key) throws InterruptedException {
    body();
  }

  public void each(String key) throws InterruptedException {
    body();
  }

  public void eachWaiting(String key) throws InterruptedException {
    body();
  }

  public void dedupe(String key) throws InterruptedException {
    body();
  }

  public void dedupeByArguments(String key) throws InterruptedException {
    body();
  }

  public void once(String key) throws InterruptedException {
    body();
  }

  boolean hasEntered() {
    return entered.getCount() == 0;
  }

  void allowToEnd() {
    allowedToEnd.countDown();
  }

  private void body() throws InterruptedException {
    entered.countDown();
    allowedToEnd.await();
  }
}
