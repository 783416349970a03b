package dev.lockweave.store;

import java.util.concurrent.CompletableFuture;

/**
 * Keeps claims on keys. Every store gives these guarantees:
 *
 * <ul>
 *   <li>No method blocks, and any thread may call it, a callback of the store included.
 *   <li>Requests about one key take effect in the order in which they were made.
 *   <li>Once {@link #warmedUp}, every future completes within the store's time-out, with a reply or
 *       a {@link StoreException}. While an outage lasts it fails at once.
 *   <li>An acquire or a release that failed leaves nothing behind once the store answers again. The
 *       store sees to that; its caller does not try again.
 * </ul>
 */
public interface LockStore extends AutoCloseable {
  /** A waiter asks again at least this often, which is how a fair lock knows that it is alive. */
  long POLL_MILLIS = 1000;

  /** How long a fair lock keeps the place of a waiter that has stopped asking. */
  long FAIR_WAITER_TTL_MILLIS = 3500;

  /** Grants the claim, or answers busy. Asking again for a held claim grants it again. */
  CompletableFuture<StoreReply> acquire(Claim claim);

  /**
   * Checks that the claim is held, and extends its lease if that is a renewed one.
   *
   * @param shownHolder the text to show as the holder: the claim's own, or the call that it has
   *     been handed to since
   */
  CompletableFuture<StoreReply> renew(Claim claim, String shownHolder);

  /**
   * Ends the claim, or gives up its place in a queue of waiters, and wakes the others.
   *
   * @param keepWindow for dedupe and once: leave the key taken for the rest of its window
   */
  CompletableFuture<StoreReply> release(Claim claim, boolean keepWindow);

  /**
   * Runs {@code wake} when a refused claim is worth asking for again: as soon as the watch is in
   * force if a release may have come just before, and then after each release that could let it in.
   * A wake-up may be spurious, or missed in an outage.
   */
  Watch watch(Claim claim, Runnable wake);

  /**
   * Sets what to run when claims may have been lost (a reconnection, a restart, a failover, an
   * operator's release), so that their holders renew at once.
   */
  void onPossibleLoss(Runnable renewAll);

  /** Completes normally when the store can grant locks, or its first attempt to connect failed. */
  CompletableFuture<Void> warmedUp();

  StoreAdmin admin();

  /** The default is for a store that is always up. */
  default StoreHealth health() {
    return new StoreHealth();
  }

  /** Ends the store's threads and connections. */
  @Override
  void close();

  /** A subscription to a key's releases. */
  interface Watch {
    void cancel();
  }
}
