package com.acme.billing;

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Locks for which the obvious rule would be the wrong one. */
public class Vault {
  private final Lock door = new ReentrantLock();
  private int coins;

  public void enter() {
    door.lock();
  }

  public boolean tryEnter() {
    return door.tryLock();
  }

  public void leave() {
    door.unlock();
  }

  public synchronized void drop() {
    coins++;
  }

  public synchronized int count() {
    return coins;
  }

  @Override
  public synchronized String toString() {
    return coins + " coins";
  }
}
