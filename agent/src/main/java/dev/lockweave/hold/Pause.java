package dev.lockweave.hold;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * How an application's thread waits. It does not use {@code CompletableFuture.get}, which on a
 * fork-join thread runs other tasks meanwhile: they would re-enter this thread's locks.
 */
public final class Pause {
  /** Waking a parked thread costs about as much as a round trip this short, so yield through it. */
  private static final long SHORT_WAIT = MICROSECONDS.toNanos(250);

  private static final long ENDLESS = Long.MAX_VALUE / 2;
  private static final AtomicInteger WAITING = new AtomicInteger();

  /** A moving average. Updates race, which only blurs it. */
  private static volatile long usualWait;

  private Pause() {}

  /** Waits through any interrupt, and leaves the flag set. */
  public static void until(CompletableFuture<?> future) {
    boolean interrupted = false;
    while (!until(future, System.nanoTime() + ENDLESS)) {
      interrupted |= Thread.interrupted();
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** False if the deadline or an interrupt came first. */
  static boolean until(CompletableFuture<?> future, long deadline) {
    if (future.isDone()) {
      return true;
    }
    Thread thread = Thread.currentThread();
    long start = System.nanoTime();
    boolean alone = WAITING.incrementAndGet() == 1;
    try {
      if (alone && usualWait < SHORT_WAIT && !isVirtual(thread)) {
        yieldThrough(future, start + SHORT_WAIT);
      }
      if (!future.isDone()) {
        park(thread, future, deadline);
      }
    } finally {
      WAITING.decrementAndGet();
    }
    if (alone) {
      long usual = usualWait;
      usualWait = usual + (Math.min(System.nanoTime() - start, 4 * SHORT_WAIT) - usual) / 8;
    }
    return future.isDone();
  }

  /** Completes when all of the futures have. */
  public static CompletableFuture<?> all(List<? extends CompletableFuture<?>> futures) {
    return futures.size() == 1
        ? futures.get(0)
        : CompletableFuture.allOf(futures.toArray(new CompletableFuture<?>[0]));
  }

  @SuppressWarnings("ThreadPriorityCheck") // Only a hint: parking follows if it does not help.
  private static void yieldThrough(CompletableFuture<?> future, long end) {
    while (!future.isDone() && System.nanoTime() - end < 0) {
      Thread.yield();
    }
  }

  private static void park(Thread thread, CompletableFuture<?> future, long deadline) {
    future.whenComplete((result, failure) -> LockSupport.unpark(thread));
    while (!future.isDone() && !thread.isInterrupted()) {
      long left = deadline - System.nanoTime();
      if (left <= 0) {
        return;
      }
      LockSupport.parkNanos(future, left);
    }
  }

  /** {@code Thread.isVirtual} is newer than Java 8. */
  private static boolean isVirtual(Thread thread) {
    return thread.getClass().getName().endsWith("VirtualThread");
  }
}
