package dev.lockweave.lock;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.lockweave.store.StoreReply;
import org.jspecify.annotations.Nullable;

/**
 * The time for which this node may keep a key among its own calls. It begins with a grant from the
 * store. Once it is over the key goes back to the store, so that other nodes get their turn.
 */
final class NodeTurn {
  private static final long LENGTH_NANOS = MILLISECONDS.toNanos(20);

  private final long startedAt = System.nanoTime();

  boolean isOver(long now) {
    return now - startedAt >= LENGTH_NANOS;
  }

  /** The head start for other nodes after the release that ended this turn; null if none waits. */
  @Nullable FairnessBackoff backoffAfter(@Nullable StoreReply release, long sentAt) {
    return FairnessBackoff.after(release, sentAt, sentAt - startedAt);
  }
}
