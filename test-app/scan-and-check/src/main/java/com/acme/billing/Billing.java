package com.acme.billing;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** The usual ways to guard work within one JVM. */
public class Billing {
  private static long lastNumber;

  private final Ledger ledger;
  private final Map<Long, Lock> customerLocks = new ConcurrentHashMap<>();
  private final Map<String, Object> monitors = new HashMap<>();
  private final Map<String, Long> rates = new HashMap<>();
  private final ReadWriteLock ratesLock = new ReentrantReadWriteLock();
  private final Semaphore printers = new Semaphore(3);
  private final Object[] stripes = new Object[16];

  public Billing(Ledger ledger) {
    this.ledger = ledger;
  }

  public static synchronized long nextNumber() {
    return ++lastNumber;
  }

  public synchronized void closeMonth(int month) {
    ledger.write(month);
  }

  public void reopenMonth(int month) {
    synchronized (this) {
      ledger.write(-month);
    }
  }

  public boolean charge(double amount, Invoice invoice) {
    Lock lock = customerLocks.computeIfAbsent(invoice.getCustomerId(), id -> new ReentrantLock());
    lock.lock();
    try {
      ledger.write(amount);
      return true;
    } finally {
      lock.unlock();
    }
  }

  public void refund(String region, long number) {
    synchronized (("refund:" + region + ":" + number).intern()) {
      ledger.write(number);
    }
  }

  public void remind(String email) {
    Object monitor = monitors.get(email);
    if (monitor == null) {
      monitor = new Object();
      monitors.put(email, monitor);
    }
    synchronized (monitor) {
      ledger.write(email);
    }
  }

  public void archive(Invoice invoice) {
    synchronized (invoice) {
      ledger.write(invoice);
    }
  }

  public void audit(int number) {
    synchronized (stripes[number % 16]) {
      ledger.write(number);
    }
  }

  public long rate(String currency) {
    ratesLock.readLock().lock();
    try {
      return rates.get(currency);
    } finally {
      ratesLock.readLock().unlock();
    }
  }

  public void setRate(String currency, long rate) {
    ratesLock.writeLock().lock();
    try {
      remember(currency, rate);
    } finally {
      ratesLock.writeLock().unlock();
    }
  }

  public void print(Invoice invoice) throws InterruptedException {
    printers.acquire();
    try {
      ledger.write(invoice);
    } finally {
      printers.release();
    }
  }

  public synchronized void awaitPayment() throws InterruptedException {
    wait();
  }

  public Runnable later() {
    return () -> {
      synchronized (ledger) {
        ledger.write("later");
      }
    };
  }

  private void remember(String currency, long rate) {
    rates.put(currency, rate);
  }
}
