package dev.lockweave.lock;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * Counts the releases that the store has yet to answer. A call usually returns without waiting for
 * that answer, but not if too many are on their way, or if the JVM is about to exit.
 */
final class PendingReleases {
  private static final int MAX_UNAWAITED = 10_000;

  private final AtomicInteger count = new AtomicInteger();
  private volatile boolean exiting;

  void sent() {
    count.incrementAndGet();
  }

  void answered() {
    count.decrementAndGet();
  }

  /** To be asked after {@link #sent}, so that {@link #drain} cannot miss that release. */
  boolean allowNotWaiting() {
    return !exiting && count.get() <= MAX_UNAWAITED;
  }

  /**
   * Blocks until all are answered or the time is up. Every later call waits for its own release.
   */
  void drain(long timeoutNanos) {
    exiting = true;
    long deadline = System.nanoTime() + timeoutNanos;
    while (count.get() > 0 && System.nanoTime() - deadline < 0) {
      LockSupport.parkNanos(MILLISECONDS.toNanos(1));
    }
  }
}
