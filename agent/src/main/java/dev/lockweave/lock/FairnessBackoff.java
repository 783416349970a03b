package dev.lockweave.lock;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.lockweave.store.StoreReply;
import org.jspecify.annotations.Nullable;

/**
 * How a node that has had its turn lets the others have theirs. It asks a little late, after its
 * own release and after those of all but the last of them. Otherwise the two quickest nodes would
 * pass a hot lock back and forth, and the rest would starve.
 */
final class FairnessBackoff {
  private static final long LEAST_HEAD_START = MILLISECONDS.toNanos(1);
  private static final long MOST_HEAD_START = MILLISECONDS.toNanos(50);

  /** Time for a woken node to get its request in before ours. */
  final long headStart;

  private final long end;

  private FairnessBackoff(long headStart, long end) {
    this.headStart = headStart;
    this.end = end;
  }

  /** Null if nobody is waiting. The others' turns are taken to be as long as this node's was. */
  static @Nullable FairnessBackoff after(@Nullable StoreReply release, long sentAt, long turn) {
    if (release == null || release.waiting == 0) {
      return null;
    }
    long now = System.nanoTime();
    long headStart = Math.min(Math.max(2 * (now - sentAt), LEAST_HEAD_START), MOST_HEAD_START);
    return new FairnessBackoff(headStart, now + release.waiting * turn - turn / 2);
  }

  boolean lasts() {
    return System.nanoTime() - end < 0;
  }
}
