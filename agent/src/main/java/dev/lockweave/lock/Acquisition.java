package dev.lockweave.lock;

import dev.lockweave.host.Log;
import dev.lockweave.store.Claim;
import dev.lockweave.store.LockType;
import dev.lockweave.store.StoreException;
import dev.lockweave.store.StoreReply;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One call's attempt to acquire one key. It waits in this JVM's queue for a slot, and then asks the
 * store. While the store says that the key is busy, it sleeps until a release and asks again.
 */
final class Acquisition {
  /** Fails with a {@link LockRefusedException} or a {@link StoreException}. */
  final CompletableFuture<HeldLock> result = new CompletableFuture<>();

  final LockSpec spec;
  final String key;
  private final LockWait wait;
  private final LockContext context;

  private volatile @Nullable LocalWaitQueue queue;
  private volatile LocalWaitQueue.@Nullable Slot slot;
  private volatile boolean stoppedWaiting;
  private volatile boolean contended;
  private volatile boolean behindAnotherWaiter;
  private volatile boolean warnedOfSlowWait;
  private volatile String deadlock = "";
  private volatile long lastActivityAt = System.nanoTime();

  /** Null until the store has said that the key is busy. */
  private volatile @Nullable RetryTimer retries;

  // One request is in flight at a time, and only its sender and then its reply use these.
  private @Nullable Claim claim;
  private @Nullable StoreReply lastBusyReply;
  private @Nullable FairnessBackoff backoff;

  Acquisition(LockSpec spec, String key, LockWait wait, LockContext context) {
    this.spec = spec;
    this.key = key;
    this.wait = wait;
    this.context = context;
  }

  /** Returns false if that queue has just closed. */
  boolean join(LocalWaitQueue localQueue) {
    queue = localQueue;
    if (!localQueue.join(this)) {
      return false;
    }
    if (stoppedWaiting && slot == null) {
      localQueue.refuseWhenBusy(this);
    }
    return true;
  }

  /** Asks the store, after giving other nodes a head start if this node has just had its turn. */
  void start(LocalWaitQueue.Slot ownSlot, @Nullable FairnessBackoff fairness) {
    lastActivityAt = System.nanoTime();
    slot = ownSlot;
    backoff = fairness;
    if (fairness == null) {
      askStore();
    } else {
      context.timer.after(fairness.delayNanos, this::askStore);
    }
  }

  private void askStore() {
    try {
      // A fair claim is the call's place in the store's queue, so it is kept. Any other is made
      // anew, because its holder text says when the lock was taken.
      Claim asked =
          claim != null && spec.type() == LockType.FAIR
              ? claim
              : new Claim(
                  spec.terms, key, context.holderText(spec, thread().getName()), !stoppedWaiting);
      claim = asked;
      long requestedAt = System.nanoTime();
      lastActivityAt = requestedAt;
      context
          .store
          .acquire(asked)
          .whenComplete((reply, outage) -> onReply(asked, requestedAt, reply, outage));
    } catch (RuntimeException | Error failure) {
      fail(failure);
    }
  }

  private void onReply(
      Claim asked, long requestedAt, StoreReply reply, @Nullable Throwable outage) {
    LocalWaitQueue.Slot ownSlot = Objects.requireNonNull(slot);
    try {
      if (outage != null) {
        fail(outage);
      } else if (reply.status == StoreReply.Status.DONE) {
        stopWatching();
        succeed(Lease.granted(spec, thread(), asked, requestedAt, ownSlot, context), ownSlot);
      } else {
        markContended();
        ownSlot.onBusy(reply.holder);
        retryOrGiveUp(asked, reply);
      }
    } catch (RuntimeException | Error failure) {
      fail(failure);
    }
  }

  /** Takes over the lease and the slot of the call that was ahead in the queue. */
  void receiveHandOver(Lease previous, LocalWaitQueue.Slot passedSlot) {
    slot = passedSlot;
    try {
      succeed(previous.handOverTo(spec, thread()), passedSlot);
    } catch (RuntimeException | Error failure) {
      fail(failure);
      throw failure;
    }
  }

  private void succeed(Lease lease, LocalWaitQueue.Slot ownSlot) {
    ownSlot.onGranted(lease::holderText);
    HeldLock lock = wait.hold(spec, lease);
    if (!result.complete(lock)) {
      lock.release(CallOutcome.NEVER_RAN);
    }
  }

  private void retryOrGiveUp(Claim refused, StoreReply reply) {
    lastBusyReply = reply;
    if (stoppedWaiting) {
      giveUp();
      return;
    }
    RetryTimer timer = retries;
    if (timer == null) {
      timer = new RetryTimer(context, backoff, this::askStore);
      retries = timer;
    }
    timer.schedule(refused, reply);
    // The wait may have ended before there was a retry to cancel.
    if (stoppedWaiting && timer.cancel()) {
      giveUp();
    }
  }

  private boolean cancelRetry() {
    RetryTimer timer = retries;
    return timer != null && timer.cancel();
  }

  /** Stops waiting for a busy lock. A request in flight is still answered, and may be granted. */
  void stopWaiting() {
    if (!stoppedWaiting) {
      lastActivityAt = System.nanoTime();
    }
    stoppedWaiting = true;
    LocalWaitQueue joined = queue;
    if (cancelRetry()) {
      giveUp();
    } else if (joined != null) {
      joined.refuseWhenBusy(this);
    }
  }

  private void giveUp() {
    stopWatching();
    // The store remembers these waiters, and would hold others back for them.
    if (claim != null
        && claim.waits
        && (spec.type() == LockType.FAIR || spec.type() == LockType.WRITE)) {
      context.store.release(claim, false);
    }
    Objects.requireNonNull(slot).vacate();
    StoreReply busy = Objects.requireNonNull(lastBusyReply);
    refuse(busy.holder, busy.ttlMillis);
  }

  void refuse(String holder, long ttlMillis) {
    result.completeExceptionally(LockRefusedException.busy(key, holder, ttlMillis, deadlock));
  }

  /** Ends the acquisition wherever it is. A grant that still arrives is released at once. */
  void fail(Throwable failure) {
    stoppedWaiting = true;
    cancelRetry();
    stopWatching();
    LocalWaitQueue joined = queue;
    LocalWaitQueue.Slot ownSlot = slot;
    if (ownSlot != null && !result.isDone()) {
      ownSlot.vacateAfterFailure(failure);
    } else if (joined != null) {
      joined.remove(this);
    }
    result.completeExceptionally(failure);
  }

  private void stopWatching() {
    RetryTimer timer = retries;
    if (timer != null) {
      timer.stopWatching();
    }
  }

  /** Whether a reply or a wake-up is so late that it must have been lost. */
  boolean isStalled(long now) {
    return (slot != null || (stoppedWaiting && queue != null))
        && now - lastActivityAt > context.replyLimitNanos;
  }

  /** Such a call parks at once. If all yielded, they would keep the next one from its processor. */
  boolean isBehindAnotherWaiter() {
    return behindAnotherWaiter;
  }

  void markBehindAnotherWaiter() {
    behindAnotherWaiter = true;
  }

  /** Its turn is near, so its thread is woken now, and the hand-over need not wait for that. */
  void markFirstInQueue() {
    behindAnotherWaiter = false;
    wait.wakeEarly();
  }

  void markContended() {
    if (!contended) {
      contended = true;
      spec.metrics.contended.count(key);
    }
  }

  void warnIfSlow() {
    if (waited().toNanos() > spec.warnWaitNanos && !warnedOfSlowWait) {
      warnedOfSlowWait = true;
      spec.metrics.slowWaitLog.log(
          Log::warn, () -> new WaitingCall(this).describeSlowWait(holder()));
    }
  }

  /** The holder text of whoever this call still waits for, or empty. */
  private String holder() {
    LocalWaitQueue joined = queue;
    return joined != null && contended && !result.isDone() ? joined.lastHolder() : "";
  }

  /** Sets the sentences that a refusal adds about the cycle in which this call waits. */
  void setDeadlock(String description) {
    deadlock = description;
  }

  boolean hasStoppedWaiting() {
    return stoppedWaiting;
  }

  /** Whether it has found the lock taken, in this JVM or in the store. */
  boolean isContended() {
    return contended;
  }

  Duration waited() {
    return wait.elapsed();
  }

  LockOwner owner() {
    return wait.owner();
  }

  Thread thread() {
    return owner().thread();
  }
}
