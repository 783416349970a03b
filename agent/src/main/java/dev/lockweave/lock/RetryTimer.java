package dev.lockweave.lock;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.lockweave.store.Claim;
import dev.lockweave.store.LockStore;
import dev.lockweave.store.StoreReply;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Decides when an {@link Acquisition} that found its key busy asks the store again. That is after a
 * release, when the holder's lease ends, or after a second, whichever comes first.
 */
final class RetryTimer {
  private final LockContext context;
  private final @Nullable FairnessBackoff backoff;
  private final Runnable retry;

  private volatile LockStore.@Nullable Watch releaseWatch;

  // Guarded by this. The timer is set exactly while no request is in flight.
  private @Nullable Future<?> timer;
  private boolean releasedDuringRequest;

  RetryTimer(LockContext context, @Nullable FairnessBackoff backoff, Runnable retry) {
    this.context = context;
    this.backoff = backoff;
    this.retry = retry;
  }

  /** Retries later, or at once if the key has been released since the refused request was sent. */
  void schedule(Claim refused, StoreReply busy) {
    if (releaseWatch == null) {
      releaseWatch = context.store.watch(refused, this::onRelease);
    }
    synchronized (this) {
      if (!releasedDuringRequest) {
        // The timer is needed because an expiry wakes nobody, and a wake-up can be missed.
        long untilExpiry = busy.ttlMillis < 0 ? Long.MAX_VALUE : busy.ttlMillis + 1;
        long millis = Math.min(untilExpiry, LockStore.POLL_MILLIS);
        timer = context.timer.after(MILLISECONDS.toNanos(millis), this::retryNow);
        return;
      }
      releasedDuringRequest = false;
    }
    retry.run();
  }

  /** Returns false if no retry was waiting, as when a request is in flight. */
  synchronized boolean cancel() {
    if (timer == null) {
      return false;
    }
    timer.cancel(false);
    timer = null;
    return true;
  }

  void stopWatching() {
    LockStore.Watch watch = releaseWatch;
    releaseWatch = null;
    if (watch != null) {
      watch.cancel();
    }
  }

  private void onRelease() {
    if (backoff != null && backoff.isActive()) {
      context.timer.after(backoff.delayNanos, this::retryNow);
    } else {
      retryNow();
    }
  }

  private void retryNow() {
    synchronized (this) {
      if (!cancel()) {
        releasedDuringRequest = true;
        return;
      }
    }
    retry.run();
  }
}
