package com.acme.app;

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
final class ConcurrentCalls {
  private ConcurrentCalls() {}

  /**
   * Returns the time that each call spent in its body as {@code from:until}, with spaces between.
   */
  static String race(String method, String key, int threads, int calls) throws Exception {
    Queue<String> intervals = new ConcurrentLinkedQueue<>();
    inParallel(
        threads,
        () -> {
          for (int i = 0; i < calls; i++) {
            MethodInvoker.call(method, key, () -> recordInterval(intervals, 500));
          }
        });
    return String.join(" ", intervals);
  }

  /**
   * A race in which every call is interrupted at a random moment. Fails if an interrupt is lost.
   */
  static String interruptedRace(String method, String key, int calls) throws Exception {
    Queue<String> intervals = new ConcurrentLinkedQueue<>();
    AtomicInteger remaining = new AtomicInteger(calls);
    ScheduledExecutorService interrupter = Executors.newSingleThreadScheduledExecutor();
    Random random = new Random(calls);
    inParallel(
        4,
        () -> {
          Thread thread = Thread.currentThread();
          while (remaining.getAndDecrement() > 0) {
            Future<?> interrupt =
                interrupter.schedule(thread::interrupt, random.nextInt(600), TimeUnit.MICROSECONDS);
            try {
              MethodInvoker.call(method, key, () -> recordInterval(intervals, 50));
            } catch (LockBusyException interruptedWait) {
              if (!thread.isInterrupted()) {
                throw interruptedWait;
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
    interrupter.shutdown();
    return String.join(" ", intervals);
  }

  /** Locks that many distinct keys, and returns the bytes of heap in use afterwards. */
  static long lockDistinctKeys(String method, int keys) throws Exception {
    AtomicInteger remaining = new AtomicInteger(keys);
    inParallel(
        64,
        () -> {
          for (int key = remaining.getAndDecrement(); key > 0; key = remaining.getAndDecrement()) {
            MethodInvoker.call(method, "distinct-" + key, () -> {});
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
    CountDownLatch remaining = new CountDownLatch(times);
    Timer timer = new Timer();
    timer.scheduleAtFixedRate(
        new TimerTask() {
          @Override
          public void run() {
            MethodInvoker.call(
                method,
                "job",
                () -> {
                  ran.add(Long.toString(times - remaining.getCount()));
                  LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
                });
            remaining.countDown();
          }
        },
        new java.util.Date(first),
        period);
    remaining.await();
    timer.cancel();
    return String.join(" ", ran);
  }

  private static void recordInterval(Queue<String> intervals, int micros) {
    long from = System.nanoTime();
    LockSupport.parkNanos(TimeUnit.MICROSECONDS.toNanos(micros));
    intervals.add(from + ":" + System.nanoTime());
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
