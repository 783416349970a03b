package dev.lockweave.host;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import java.util.concurrent.Future;

/**
 * Lets a waiting thread yield instead of parking, for as long as that is faster. With a store on
 * the same machine, parking and waking a thread costs more than the round trip. With a distant
 * store or busy cores, yielding only wastes time. Of the calls in a local queue only the first
 * yields, so a hand-over costs the same however many wait. A score decides: it rises by one for
 * each wait that ended while yielding, and falls by four for each that did not.
 */
public final class AdaptiveYield {
  /** How often {@link #reconsider} is to be called. */
  public static final Duration INTERVAL = Duration.ofMillis(250);

  private static final int MAX_YIELDS = 256;
  private static final long MAX_NANOS = MILLISECONDS.toNanos(1);
  private static final long RECENT_NANOS = MICROSECONDS.toNanos(50);
  private static final int MISS_PENALTY = 4;
  private static final int TRIAL_SCORE = 4 * MISS_PENALTY;
  private static final int MAX_SCORE = 1024;

  /** Threads update it without a lock, since a lost update does no harm. */
  private static volatile int score;

  private static volatile long lastYieldAt = System.nanoTime() - RECENT_NANOS;

  private AdaptiveYield() {}

  /** Tries yielding again if the store is near, and otherwise turns it off. */
  public static void reconsider(boolean storeIsNear) {
    score = storeIsNear ? Math.max(score, TRIAL_SCORE) : 0;
  }

  /** Whether this thread would yield now, if it had to wait. */
  public static boolean isOnFor(Thread thread) {
    return score > 0 && !isVirtual(thread);
  }

  /** Whether a thread is yielding now, or has only just stopped and may be about to go on. */
  public static boolean isAnyThreadYielding() {
    return score > 0 && System.nanoTime() - lastYieldAt < RECENT_NANOS;
  }

  /** May return before the future is done. */
  @SuppressWarnings("ThreadPriorityCheck")
  public static void yieldUntilDone(Future<?> future) {
    if (!isOnFor(Thread.currentThread())) {
      return;
    }
    long end = System.nanoTime() + MAX_NANOS;
    boolean inTime = true;
    for (int i = 0; i < MAX_YIELDS && inTime && !future.isDone(); i++) {
      Thread.yield();
      long now = System.nanoTime();
      lastYieldAt = now;
      inTime = now - end < 0;
    }
    int before = score;
    if (!inTime || !future.isDone()) {
      score = before - MISS_PENALTY;
    } else if (before < MAX_SCORE) {
      score = before + 1;
    }
  }

  /** {@code Thread.isVirtual} is newer than Java 8. */
  private static boolean isVirtual(Thread thread) {
    return thread.getClass().getName().endsWith("VirtualThread");
  }
}
