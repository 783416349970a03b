package dev.lockweave.lock;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import java.util.concurrent.Future;

/**
 * Yields through a wait in place of parking, while that pays. With a store on the same machine,
 * parking and waking a thread costs more than the round trip. With one further away, or a machine
 * whose cores are busy, yielding only wastes time, so it runs on credit: a wait that it covers adds
 * a little, and one that it does not takes away more.
 */
public final class AdaptiveYield {
  /** How often {@link #review} is due. */
  public static final Duration REVIEW = Duration.ofMillis(250);

  private static final int MOST_YIELDS = 256;
  private static final long LONGEST = MILLISECONDS.toNanos(1);
  private static final int PENALTY = 4;
  private static final int TRIAL = 4 * PENALTY;
  private static final int MOST_CREDIT = 1024;

  /** Updates race, which only blurs it. */
  private static volatile int credit;

  private AdaptiveYield() {}

  /** Gives yielding another trial, or stops it. */
  public static void review(boolean storeIsNear) {
    credit = storeIsNear ? Math.max(credit, TRIAL) : 0;
  }

  /** May return before the future is done. */
  @SuppressWarnings("ThreadPriorityCheck")
  static void through(Future<?> future) {
    if (credit <= 0 || isVirtual(Thread.currentThread())) {
      return;
    }
    long end = System.nanoTime() + LONGEST;
    boolean inTime = true;
    for (int i = 0; i < MOST_YIELDS && inTime && !future.isDone(); i++) {
      Thread.yield();
      inTime = System.nanoTime() - end < 0;
    }
    int before = credit;
    if (!inTime || !future.isDone()) {
      credit = before - PENALTY;
    } else if (before < MOST_CREDIT) {
      credit = before + 1;
    }
  }

  /** {@code Thread.isVirtual} is newer than Java 8. */
  private static boolean isVirtual(Thread thread) {
    return thread.getClass().getName().endsWith("VirtualThread");
  }
}
