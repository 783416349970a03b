package com.acme.desk;

import dev.lockweave.LockBusyException;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** Many calls at once. Times are {@code System.nanoTime}, which the JVMs of one machine share. */
final class Crowd {
  private Crowd() {}

  /** Returns each call's stay in the method as {@code from:until}, with spaces between. */
  static String race(String method, String key, int threads, int calls) throws Exception {
    Queue<String> stays = new ConcurrentLinkedQueue<>();
    inParallel(
        threads,
        () -> {
          for (int i = 0; i < calls; i++) {
            Work.call(method, key, () -> stay(stays, 500));
          }
        });
    return String.join(" ", stays);
  }

  /** As a race, with every call interrupted at a random moment. Fails if a flag is swallowed. */
  static String shake(String method, String key, int calls) throws Exception {
    Queue<String> stays = new ConcurrentLinkedQueue<>();
    AtomicInteger left = new AtomicInteger(calls);
    ScheduledExecutorService shaker = Executors.newSingleThreadScheduledExecutor();
    Random random = new Random(calls);
    inParallel(
        4,
        () -> {
          Thread thread = Thread.currentThread();
          while (left.getAndDecrement() > 0) {
            Future<?> interrupt =
                shaker.schedule(thread::interrupt, random.nextInt(600), TimeUnit.MICROSECONDS);
            try {
              Work.call(method, key, () -> stay(stays, 50));
            } catch (LockBusyException cutShort) {
              if (!thread.isInterrupted()) {
                throw cutShort;
              }
            }
            while (!interrupt.isDone()) {
              Thread.yield();
            }
            if (!Thread.interrupted()) {
              throw new IllegalStateException("The interrupt was swallowed");
            }
          }
        });
    shaker.shutdown();
    return String.join(" ", stays);
  }

  /** Locks that many distinct keys, and returns the bytes of heap in use afterwards. */
  static long churn(String method, int keys) throws Exception {
    AtomicInteger left = new AtomicInteger(keys);
    inParallel(
        64,
        () -> {
          for (int key = left.getAndDecrement(); key > 0; key = left.getAndDecrement()) {
            Work.call(method, "churn-" + key, () -> {});
          }
        });
    System.gc();
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }

  /**
   * Runs a 10 ms job on a timer, from a given wall-clock time, and returns the periods it ran in.
   */
  static String schedule(String method, long first, long period, int times)
      throws InterruptedException {
    List<String> ran = new CopyOnWriteArrayList<>();
    CountDownLatch left = new CountDownLatch(times);
    Timer timer = new Timer();
    timer.scheduleAtFixedRate(
        new TimerTask() {
          @Override
          public void run() {
            Work.call(
                method,
                "job",
                () -> {
                  ran.add(Long.toString(times - left.getCount()));
                  LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
                });
            left.countDown();
          }
        },
        new java.util.Date(first),
        period);
    left.await();
    timer.cancel();
    return String.join(" ", ran);
  }

  private static void stay(Queue<String> stays, int micros) {
    long from = System.nanoTime();
    LockSupport.parkNanos(TimeUnit.MICROSECONDS.toNanos(micros));
    stays.add(from + ":" + System.nanoTime());
  }

  private static void inParallel(int threads, Runnable task) throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      for (Future<Object> done :
          pool.invokeAll(Collections.nCopies(threads, Executors.callable(task)))) {
        done.get();
      }
    } finally {
      pool.shutdown();
    }
  }
}
