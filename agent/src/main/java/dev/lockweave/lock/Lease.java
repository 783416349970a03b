package dev.lockweave.lock;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.lockweave.store.Claim;
import dev.lockweave.store.LockStore;
import dev.lockweave.store.StoreReply;
import dev.lockweave.text.Printable;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One claim that the store granted, and how long this node may rely on it. */
final class Lease {
  private static final long LONGEST_RETRY = MILLISECONDS.toNanos(250);

  /** A call that was handed the lock is shown as its holder once it has lasted this long. */
  private static final long SHOW_AFTER = MILLISECONDS.toNanos(100);

  final Claim claim;
  private final LockStore store;
  private final LeaseRenewer keeper;
  private final long lease;

  private volatile long deadline;
  private long renewalDue;
  private int renewing;
  private String shown;
  private @Nullable Grant grant;
  private @Nullable String loss;
  private boolean ended;

  /**
   * The lease counts from {@code askedAt}, since the store may have started it at any time since.
   */
  Lease(LockStore store, LeaseRenewer keeper, Claim claim, long askedAt) {
    this.store = store;
    this.keeper = keeper;
    this.claim = claim;
    this.lease = MILLISECONDS.toNanos(claim.terms.leaseMillis);
    this.shown = claim.owner;
    this.deadline = deadlineFrom(askedAt);
    this.renewalDue = askedAt + lease / 3;
  }

  /** One per cent is left for the store's clock running faster than ours. */
  private long deadlineFrom(long askedAt) {
    return askedAt + lease - lease / 100;
  }

  /** Makes {@code next} the one that hears of a loss; false if there has been one already. */
  synchronized boolean serve(Grant next) {
    if (loss == null) {
      grant = next;
    }
    return loss == null;
  }

  /** Null once the lock has been released or lost. */
  synchronized @Nullable Grant serving() {
    return ended || loss != null ? null : grant;
  }

  /** Does what is due, and returns the time at which more will be. */
  long tend(long now) {
    checkClock();
    long next;
    boolean due;
    Grant current;
    String lastShown;
    synchronized (this) {
      if (ended || loss != null) {
        return now + lease;
      }
      if (renewing > 0) {
        return deadline;
      }
      due = now - renewalDue >= 0;
      next = due || deadline - renewalDue < 0 ? deadline : renewalDue;
      current = grant;
      lastShown = shown;
    }
    if (due
        || (current != null
            && now - current.since > SHOW_AFTER
            && !current.holder().equals(lastShown))) {
      renew();
    }
    if (current != null) {
      current.warnIfLong(now);
    }
    return next;
  }

  void checkClock() {
    if (System.nanoTime() - deadline >= 0) {
      synchronized (this) {
        if (ended) {
          return;
        }
      }
      String length = Printable.duration(Duration.ofNanos(lease));
      lose(
          claim.terms.renewed
              ? "it could not be renewed within its lease of " + length
              : "its fixed lease of " + length + " ran out");
    }
  }

  CompletableFuture<?> renew() {
    checkClock();
    Grant current;
    synchronized (this) {
      if (ended || loss != null) {
        return CompletableFuture.completedFuture(null);
      }
      renewing++;
      current = grant;
    }
    String holder = current == null ? claim.owner : current.holder();
    long askedAt = System.nanoTime();
    return store.renew(claim, holder).handle((reply, outage) -> renewed(reply, holder, askedAt));
  }

  private @Nullable StoreReply renewed(@Nullable StoreReply reply, String holder, long askedAt) {
    synchronized (this) {
      renewing--;
      shown = holder;
      if (ended) {
        // This renewal may have crossed the release; the release's own reply tells the truth.
        return reply;
      }
      renewalDue = askedAt + (reply == null ? Math.min(lease / 10, LONGEST_RETRY) : lease / 3);
      if (reply != null && reply.status == StoreReply.Status.DONE && claim.terms.renewed) {
        deadline = deadlineFrom(askedAt);
      }
    }
    return heard(reply);
  }

  /** Releases the claim. Completes normally, with null if the store did not answer. */
  CompletableFuture<@Nullable StoreReply> end(boolean keepWindow) {
    synchronized (this) {
      ended = true;
    }
    return store
        .release(claim, keepWindow)
        .handle(
            (reply, outage) -> {
              keeper.forget(this);
              return heard(reply);
            });
  }

  private @Nullable StoreReply heard(@Nullable StoreReply reply) {
    if (reply != null && reply.status != StoreReply.Status.DONE) {
      lose(
          reply.status == StoreReply.Status.EVICTED
              ? "an operator released it"
              : "the store no longer has it (deleted, evicted, expired or lost in a failover)");
    }
    return reply;
  }

  private void lose(String reason) {
    Grant loser;
    synchronized (this) {
      if (loss != null) {
        return;
      }
      loss = reason;
      loser = grant;
      if (loser != null) {
        // Under the monitor, so that whoever else notices the loss finds it recorded.
        loser.loss = reason;
      }
    }
    if (loser != null) {
      loser.lost(reason);
    }
  }
}
