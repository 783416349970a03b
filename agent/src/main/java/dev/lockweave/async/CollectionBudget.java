package dev.lockweave.async;

import static java.util.concurrent.TimeUnit.SECONDS;

/**
 * Keeps the garbage collections that the agent asks for to 1% of the time. Up to 2 s can be saved
 * up, so a small heap is collected promptly and a large one rarely. Times are in nanoseconds.
 */
final class CollectionBudget {
  private static final int TIME_PER_COLLECTION_TIME = 100;
  private static final long MAX_SAVED = SECONDS.toNanos(2) * TIME_PER_COLLECTION_TIME;

  /** When the collections so far will have been paid for. */
  private long paidAt;

  CollectionBudget(long now) {
    paidAt = now - MAX_SAVED;
  }

  boolean allowsCollection(long now) {
    return now - paidAt >= 0;
  }

  void charge(long start, long duration) {
    long saved = Math.min(start - paidAt, MAX_SAVED);
    paidAt = start - saved + duration * TIME_PER_COLLECTION_TIME;
  }
}
