package dev.lockweave.lock;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/**
 * How an application's thread waits. It does not use {@code CompletableFuture.get}, which on a
 * fork-join thread runs other tasks meanwhile: they would re-enter this thread's locks.
 */
public final class FutureWaits {
  private static final long ENDLESS = Long.MAX_VALUE / 2;

  private FutureWaits() {}

  /** Waits through any interrupt, and leaves the flag set. */
  public static void until(CompletableFuture<?> future) {
    boolean interrupted = false;
    while (!future.isDone() && !until(future, System.nanoTime() + ENDLESS)) {
      interrupted |= Thread.interrupted();
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** False if the deadline or an interrupt came first. */
  static boolean until(CompletableFuture<?> future, long deadline) {
    if (!future.isDone()) {
      AdaptiveYield.through(future);
    }
    if (!future.isDone()) {
      park(future, deadline);
    }
    return future.isDone();
  }

  /** Completes when all of the futures have. */
  public static CompletableFuture<?> all(List<? extends CompletableFuture<?>> futures) {
    return futures.size() == 1
        ? futures.get(0)
        : CompletableFuture.allOf(futures.toArray(new CompletableFuture<?>[0]));
  }

  private static void park(CompletableFuture<?> future, long deadline) {
    Thread thread = Thread.currentThread();
    future.whenComplete((result, failure) -> LockSupport.unpark(thread));
    while (!future.isDone() && !thread.isInterrupted()) {
      long left = deadline - System.nanoTime();
      if (left <= 0) {
        return;
      }
      LockSupport.parkNanos(future, left);
    }
  }
}
