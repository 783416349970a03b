package com.acme.weaving;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Calls that are under way while the rules change. */
public final class RunningCalls {
  private static final CompletableFuture<Void> ENTERED = new CompletableFuture<>();
  private static final CompletableFuture<Void> MAY_END = new CompletableFuture<>();
  private static final CompletableFuture<String> OUTCOME = new CompletableFuture<>();
  private static final AtomicInteger INSIDE = new AtomicInteger();
  private static final AtomicInteger OVERLAPS = new AtomicInteger();
  private static final AtomicInteger CALLS = new AtomicInteger();
  private static final AtomicInteger FAILURES = new AtomicInteger();
  private static final List<Thread> CALLERS = new ArrayList<>();

  private static volatile boolean calling;

  private RunningCalls() {}

  public static String begin() {
    Thread caller = new Thread(() -> OUTCOME.complete(waitUntilEnded()));
    caller.setUncaughtExceptionHandler((dead, failure) -> OUTCOME.complete(failure.toString()));
    caller.start();
    ENTERED.join();
    return HeldLocks.keys();
  }

  public static String end() {
    MAY_END.complete(null);
    return OUTCOME.join() + HeldLocks.keys();
  }

  static String waitUntilEnded() {
    ENTERED.complete(null);
    MAY_END.join();
    Supplier<String> keys = HeldLocks::keys;
    return keys.get();
  }

  /** Returns once the callers have had many chances to overlap. */
  public static String startCallers() throws InterruptedException {
    calling = true;
    for (int i = 0; i < 4; i++) {
      Thread caller = new Thread(RunningCalls::callRepeatedly);
      CALLERS.add(caller);
      caller.start();
    }
    while (CALLS.get() + FAILURES.get() < 100) {
      Thread.sleep(10);
    }
    return "calling";
  }

  public static String stopCallers() throws InterruptedException {
    calling = false;
    for (Thread caller : CALLERS) {
      caller.join();
    }
    return "overlapped=" + (OVERLAPS.get() > 0) + " failures=" + FAILURES;
  }

  private static void callRepeatedly() {
    while (calling) {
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

  static void unrelated() {}
}
