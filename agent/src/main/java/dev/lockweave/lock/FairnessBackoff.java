package dev.lockweave.lock;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.lockweave.store.StoreReply;
import org.jspecify.annotations.Nullable;

/**
 * Delays this node's requests for a key after it has had its turn, until the other waiting nodes
 * have had theirs. Otherwise the two quickest nodes would pass a hot lock back and forth, and the
 * rest would starve.
 */
final class FairnessBackoff {
  private static final long MIN_DELAY = MILLISECONDS.toNanos(1);
  private static final long MAX_DELAY = MILLISECONDS.toNanos(50);

  /** About two round trips, in which another node is woken and gets its request in first. */
  final long delayNanos;

  private final long endsAt;

  private FairnessBackoff(long delayNanos, long endsAt) {
    this.delayNanos = delayNanos;
    this.endsAt = endsAt;
  }

  /**
   * Null if no other node is waiting. Their turns are taken to be as long as this node's was, and
   * the backoff ends half-way through the last of them, so that this node is next.
   */
  static @Nullable FairnessBackoff after(
      @Nullable StoreReply release, long sentAt, long turnNanos) {
    if (release == null || release.waiting == 0) {
      return null;
    }
    long now = System.nanoTime();
    long delay = Math.min(Math.max(2 * (now - sentAt), MIN_DELAY), MAX_DELAY);
    return new FairnessBackoff(delay, now + release.waiting * turnNanos - turnNanos / 2);
  }

  boolean isActive() {
    return System.nanoTime() - endsAt < 0;
  }
}
