package dev.lockweave.lock;

import dev.lockweave.host.AdaptiveYield;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * How an application's thread waits for a future. {@code CompletableFuture.get} will not do,
 * because on a fork-join thread it runs other tasks meanwhile, in the middle of this call.
 */
public final class FutureWaits {
  public static final CompletableFuture<?> DONE = CompletableFuture.completedFuture(null);

  private FutureWaits() {}

  /** Completes when all of the futures have. */
  public static CompletableFuture<?> allOf(List<? extends CompletableFuture<?>> futures) {
    return futures.size() == 1
        ? futures.get(0)
        : CompletableFuture.allOf(futures.toArray(new CompletableFuture<?>[0]));
  }

  /** The exception with which a future failed, without the wrapper that later stages add. */
  public static Throwable unwrap(Throwable failure) {
    Throwable cause = failure instanceof CompletionException ? failure.getCause() : null;
    return cause == null ? failure : cause;
  }

  /** Throws the exception with which a completed future failed, if it did. */
  public static void throwIfFailed(CompletableFuture<?> completed) {
    try {
      completed.join();
    } catch (CompletionException wrapper) {
      Throwable failure = unwrap(wrapper);
      if (failure instanceof Error) {
        throw (Error) failure;
      }
      throw failure instanceof RuntimeException ? (RuntimeException) failure : wrapper;
    }
  }

  /** Returns false if the time ran out first. An interrupt only leaves the thread's flag set. */
  static boolean awaitUninterruptibly(CompletableFuture<?> future, long timeoutNanos) {
    if (future.isDone()) {
      return true;
    }
    long deadline = System.nanoTime() + timeoutNanos;
    boolean interrupted = false;
    try {
      while (!await(future, deadline) && System.nanoTime() - deadline < 0) {
        interrupted |= Thread.interrupted();
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
    return future.isDone();
  }

  /** Returns false if the deadline or an interrupt came first. */
  static boolean await(CompletableFuture<?> future, long deadline) {
    if (!future.isDone()) {
      AdaptiveYield.yieldUntilDone(future);
    }
    if (!future.isDone()) {
      unparkWhenDone(future);
      park(future, deadline);
    }
    return future.isDone();
  }

  static void unparkWhenDone(CompletableFuture<?> future) {
    Thread thread = Thread.currentThread();
    future.whenComplete((result, failure) -> LockSupport.unpark(thread));
  }

  /** Parks until the future is done, the deadline has passed or the thread is interrupted. */
  static void park(CompletableFuture<?> future, long deadline) {
    parkWhile(() -> true, future, deadline);
  }

  /** As {@link #park}, and whoever makes the condition false must unpark the thread. */
  static void parkWhile(BooleanSupplier condition, CompletableFuture<?> future, long deadline) {
    while (!future.isDone()
        && condition.getAsBoolean()
        && !Thread.currentThread().isInterrupted()) {
      long remaining = deadline - System.nanoTime();
      if (remaining <= 0) {
        return;
      }
      LockSupport.parkNanos(future, remaining);
    }
  }
}
