package dev.lockweave.lock;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.lockweave.store.Claim;
import dev.lockweave.store.HolderInfo;
import dev.lockweave.store.LockStore;
import dev.lockweave.store.LockType;
import dev.lockweave.store.StoreReply;
import dev.lockweave.text.Printable;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * One call's pursuit of one key: queue, ask the store, sleep until a release, ask again. A request
 * is never abandoned in flight, so a grant always reaches someone who will release it.
 */
final class Acquisition {
  /** Fails with a {@link LockRefusedException} or a {@link StoreException}. */
  final CompletableFuture<Grant> outcome = new CompletableFuture<>();

  final LockSpec demand;
  private final LockOwner caller;
  final String key;
  private final LocalWaitQueue line;

  /** Whether it has found the lock taken, in this JVM or in the store. */
  volatile boolean contended;

  private volatile boolean overdue;
  private @Nullable Claim claim;
  private @Nullable StoreReply refusal;
  private @Nullable FairnessBackoff courtesy;
  private LockStore.@Nullable Watch watch;

  /** Set exactly while the bid sleeps. */
  private @Nullable Future<?> alarm;

  private boolean wokenWhileAsking;

  Acquisition(LockSpec demand, LockOwner caller, String key, LocalWaitQueue line, boolean overdue) {
    this.demand = demand;
    this.caller = caller;
    this.key = key;
    this.line = line;
    this.overdue = overdue;
  }

  boolean isOverdue() {
    return overdue;
  }

  void contend() {
    if (!contended) {
      contended = true;
      demand.tally.contended.count(key);
    }
  }

  String describeWait(Duration waited) {
    String holder = contended && !outcome.isDone() ? line.holder() : "";
    return "Rule '"
        + demand.name
        + "': thread '"
        + caller.thread.getName()
        + "' has waited "
        + Printable.duration(waited)
        + " for "
        + key
        + ", longer than warn-wait."
        + (holder.isEmpty() ? "" : " It is held by " + HolderInfo.describe(holder) + ".");
  }

  /** Stops waiting. A request in flight is still answered, and may still be granted. */
  void expire() {
    overdue = true;
    if (stopSleeping()) {
      giveUp();
    } else {
      line.expire(this);
    }
  }

  void askWith(FairnessBackoff toOthers) {
    courtesy = toOthers;
    line.locks.keeper.after(toOthers.headStart, this::ask);
  }

  void ask() {
    // A fair claim is the bid's place in the store's queue. Any other is made anew, for its time.
    Claim asked =
        claim != null && demand.terms.type == LockType.FAIR
            ? claim
            : line.locks.claim(demand, caller, key, !overdue);
    claim = asked;
    long askedAt = System.nanoTime();
    line.locks
        .store
        .acquire(asked)
        .whenComplete(
            (reply, outage) -> {
              if (outage != null) {
                fail(outage);
              } else if (reply.status == StoreReply.Status.DONE) {
                accept(asked, askedAt);
              } else {
                sleep(asked, reply);
              }
            });
  }

  /** The grant for taking over a tenure from the previous holder, or null if that cannot be. */
  @Nullable Grant inherit(Lease tenure) {
    if (!demand.allowsHandOver()) {
      return null;
    }
    Grant grant = new Grant(demand, caller, line, tenure, null);
    return tenure.serve(grant) ? grant : null;
  }

  void refuse(String holder, long ttlMillis) {
    outcome.completeExceptionally(
        new LockRefusedException(LockRefusedException.Reason.BUSY, key, holder, ttlMillis));
  }

  private void accept(Claim granted, long askedAt) {
    stopWatching();
    Grant grant = line.locks.grant(demand, caller, line, granted, askedAt);
    line.answered(refusal == null, true, grant::holder);
    outcome.complete(grant);
  }

  private void fail(Throwable outage) {
    stopWatching();
    line.failed(refusal == null, outage);
    outcome.completeExceptionally(outage);
  }

  private void sleep(Claim refused, StoreReply reply) {
    contend();
    line.answered(refusal == null, false, () -> reply.holder);
    refusal = reply;
    if (watch == null && !overdue) {
      watch = line.locks.store.watch(refused, this::released);
    }
    synchronized (this) {
      if (!overdue && !wokenWhileAsking) {
        // An expiry wakes nobody, and a wake-up can be missed.
        long nap =
            reply.ttlMillis < 0
                ? LockStore.POLL_MILLIS
                : Math.min(reply.ttlMillis + 1, LockStore.POLL_MILLIS);
        alarm = line.locks.keeper.after(MILLISECONDS.toNanos(nap), this::wake);
        return;
      }
      wokenWhileAsking = false;
    }
    if (overdue) {
      giveUp();
    } else {
      ask();
    }
  }

  private void released() {
    FairnessBackoff toOthers = courtesy;
    if (toOthers != null && toOthers.lasts()) {
      line.locks.keeper.after(toOthers.headStart, this::wake);
    } else {
      wake();
    }
  }

  private void wake() {
    synchronized (this) {
      if (!stopSleeping()) {
        wokenWhileAsking = true;
        return;
      }
    }
    ask();
  }

  private synchronized boolean stopSleeping() {
    if (alarm == null) {
      return false;
    }
    alarm.cancel(false);
    alarm = null;
    return true;
  }

  private void giveUp() {
    stopWatching();
    if (claim != null && claim.waits && demand.terms.type == LockType.FAIR) {
      line.locks.store.release(claim, false);
    }
    line.vacate();
    StoreReply last = Objects.requireNonNull(refusal);
    refuse(last.holder, last.ttlMillis);
  }

  private void stopWatching() {
    if (watch != null) {
      watch.cancel();
    }
  }
}
