package com.acme.weaving;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** Calls that are under way while the rules change. */
public final class Traffic {
  private static final CompletableFuture<Void> ENTERED = new CompletableFuture<>();
  private static final CompletableFuture<Void> MAY_END = new CompletableFuture<>();
  private static final CompletableFuture<String> OUTCOME = new CompletableFuture<>();
  private static final AtomicInteger INSIDE = new AtomicInteger();
  private static final AtomicInteger OVERLAPS = new AtomicInteger();
  private static final AtomicInteger CALLS = new AtomicInteger();
  private static final AtomicInteger FAILURES = new AtomicInteger();
  private static final List<Thread> CALLERS = new ArrayList<>();

  private static volatile boolean rushing;

  private Traffic() {}

  public static String begin() {
    Thread caller = new Thread(() -> OUTCOME.complete(linger()));
    caller.setUncaughtExceptionHandler((dead, failure) -> OUTCOME.complete(failure.toString()));
    caller.start();
    ENTERED.join();
    return Probe.held();
  }

  public static String end() {
    MAY_END.complete(null);
    return OUTCOME.join() + Probe.held();
  }

  static String linger() {
    ENTERED.complete(null);
    MAY_END.join();
    return Probe.held();
  }

  /** Returns once the callers have had many chances to overlap. */
  public static String rush() throws InterruptedException {
    rushing = true;
    for (int i = 0; i < 4; i++) {
      Thread caller = new Thread(Traffic::callRepeatedly);
      CALLERS.add(caller);
      caller.start();
    }
    while (CALLS.get() + FAILURES.get() < 100) {
      Thread.sleep(10);
    }
    return "rushing";
  }

  public static String rest() throws InterruptedException {
    rushing = false;
    for (Thread caller : CALLERS) {
      caller.join();
    }
    return "overlapped=" + (OVERLAPS.get() > 0) + " failures=" + FAILURES;
  }

  private static void callRepeatedly() {
    while (rushing) {
      try {
        sell();
        CALLS.incrementAndGet();
      } catch (RuntimeException e) {
        FAILURES.incrementAndGet();
      }
    }
  }

  static void sell() {
    if (INSIDE.incrementAndGet() > 1) {
      OVERLAPS.incrementAndGet();
    }
    LockSupport.parkNanos(200_000);
    INSIDE.decrementAndGet();
  }

  static void beside() {}
}
