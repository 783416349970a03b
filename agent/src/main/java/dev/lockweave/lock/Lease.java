package dev.lockweave.lock;

import dev.lockweave.host.Log;
import dev.lockweave.store.Claim;
import dev.lockweave.store.StoreReply;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A claim that the store has granted, from the grant until its release. This node relies on it only
 * up to a deadline on its own clock, which each renewal moves forward.
 */
final class Lease extends AcquiredKey {
  private final Claim claim;
  private final LocalWaitQueue.Slot slot;
  private final LockContext context;
  private final LeaseSchedule schedule;

  private volatile long keptUntil = heldSince;
  private volatile boolean released;

  private volatile boolean warnedOfLongHold;
  private volatile @Nullable String lossReason;
  private volatile @Nullable Lease successor;
  private volatile CompletableFuture<?> releaseReply = FutureWaits.DONE;

  /** Null until it is needed after a hand-over, since most such calls end before anyone asks. */
  private volatile @Nullable String holderText;

  private Lease(
      LockSpec spec,
      Thread thread,
      Claim claim,
      LeaseSchedule schedule,
      LocalWaitQueue.Slot slot,
      LockContext context) {
    super(spec, thread);
    this.claim = claim;
    this.schedule = schedule;
    this.slot = slot;
    this.context = context;
  }

  static Lease granted(
      LockSpec spec,
      Thread thread,
      Claim claim,
      long requestedAt,
      LocalWaitQueue.Slot slot,
      LockContext context) {
    LeaseSchedule schedule = new LeaseSchedule(claim.terms, requestedAt);
    Lease lease = new Lease(spec, thread, claim, schedule, slot, context);
    lease.holderText = claim.holderText;
    return lease;
  }

  /** The rest of this lease, for the next call in the local queue. The store is not asked. */
  Lease handOverTo(LockSpec nextSpec, Thread nextThread) {
    LeaseSchedule rest = new LeaseSchedule(schedule, System.nanoTime());
    Lease next = new Lease(nextSpec, nextThread, claim, rest, slot, context);
    successor = next;
    return next;
  }

  @Override
  void startTracking() {
    context.renewer.add(this);
  }

  @Override
  String key() {
    return claim.key;
  }

  synchronized String holderText() {
    String text = holderText;
    if (text == null) {
      text = context.holderText(spec, thread.getName());
      holderText = text;
    }
    return text;
  }

  boolean isHeld() {
    return !released && lossReason == null;
  }

  @Override
  @Nullable String lossReason() {
    checkDeadline(System.nanoTime());
    return lossReason;
  }

  /**
   * A renewal has just been tried, so the store did not answer it, or this JVM has paused since.
   */
  @Override
  void loseIfTooShortForCommit() {
    if (schedule.isTooShortForCommit(System.nanoTime())) {
      lose("it could not be renewed, and too little of its lease was left for a commit", false);
    }
  }

  @Override
  void keepForUnansweredCommit() {
    keptUntil = System.nanoTime() + schedule.commitNanos();
  }

  boolean isLongHold(long now) {
    return now - heldSince > spec.warnHoldNanos;
  }

  long nextMaintenanceAt() {
    return schedule.nextMaintenanceAt();
  }

  /** Does whatever is due, and returns whether that was a renewal. */
  boolean maintain(long now, long nanosToNextSweep) {
    if (isAbandoned()) {
      releaseAbandoned();
    }
    checkDeadline(now);
    if (!isHeld()) {
      return false;
    }
    warnIfLongHold(now);
    boolean due = schedule.isRenewalDue(now, nanosToNextSweep);
    if (due) {
      renew();
    }
    return due;
  }

  /**
   * Asks the store whether the claim stands, and extends it. After a release it returns the reply
   * to that, and after a hand-over it renews the next call's lease. Always completes normally.
   */
  @Override
  CompletableFuture<?> renew() {
    Lease current = this;
    long requestedAt = System.nanoTime();
    while (!current.startRenewal(requestedAt)) {
      Lease next = current.successor;
      if (next == null) {
        return current.releaseReply;
      }
      current = next;
    }
    return current.sendRenewal(requestedAt);
  }

  private CompletableFuture<?> sendRenewal(long requestedAt) {
    CompletableFuture<StoreReply> reply;
    try {
      reply = context.store.renew(claim, holderText());
    } catch (RuntimeException | Error notSent) {
      finishRenewal(null, requestedAt);
      throw notSent;
    }
    return reply.handle((answer, outage) -> finishRenewal(answer, requestedAt));
  }

  private boolean startRenewal(long now) {
    checkDeadline(now);
    synchronized (this) {
      if (isHeld()) {
        schedule.renewalStarted();
      }
      return isHeld();
    }
  }

  private @Nullable StoreReply finishRenewal(@Nullable StoreReply reply, long requestedAt) {
    boolean stillHeld = reply != null && reply.status == StoreReply.Status.DONE;
    synchronized (this) {
      schedule.renewalEnded(requestedAt, reply != null, stillHeld);
    }
    if (reply != null && !stillHeld) {
      lose(describeLoss(reply), false);
    }
    context.renewer.scheduleIfDueBeforeSweep(this);
    return reply;
  }

  /** Passes the lock to the next call of this JVM, or else gives it back to the store. */
  @Override
  CompletableFuture<?> release(CallOutcome outcome, LockSpec lastCall) {
    long now = System.nanoTime();
    checkDeadline(now);
    if (now - keptUntil < 0 && isHeld()) {
      abandon();
      return FutureWaits.DONE;
    }
    boolean canHandOver;
    synchronized (this) {
      // A renewal in flight may be about to report a loss, which the next call would not hear of.
      canHandOver =
          spec.canHandOver() && lastCall.canHandOver() && isHeld() && !schedule.isRenewing();
      released = true;
    }
    if (outcome != CallOutcome.NEVER_RAN) {
      spec.metrics.holds.record(now - heldSince);
      warnIfLongHold(now);
    }
    Acquisition next = canHandOver ? slot.takeNextForHandOver(spec, now) : null;
    if (next != null) {
      next.receiveHandOver(this, slot);
      context.renewer.remove(this);
      slot.wakeFirstWaiter();
      return FutureWaits.DONE;
    }
    CompletableFuture<StoreReply> sent =
        context.store.release(claim, outcome.keepsWindow(spec.type()));
    context.pendingReleases.sent();
    CompletableFuture<@Nullable StoreReply> reply = sent.handle(this::finishRelease);
    releaseReply = reply;
    CompletableFuture<?> done = slot.vacateAfter(reply, now);
    boolean waits =
        lastCall.needsReleaseReply(outcome, now - heldSince)
            || !context.pendingReleases.allowNotWaiting();
    return waits ? done : FutureWaits.DONE;
  }

  private @Nullable StoreReply finishRelease(
      @Nullable StoreReply reply, @Nullable Throwable outage) {
    context.pendingReleases.answered();
    context.renewer.remove(this);
    if (reply != null && reply.status != StoreReply.Status.DONE) {
      lose(describeLoss(reply), true);
    }
    return reply;
  }

  private void releaseAbandoned() {
    if (!released) {
      calls.releaseAbandoned();
      return;
    }
    if (successor == null) {
      context.store.release(claim, CallOutcome.FAILED.keepsWindow(spec.type()));
      slot.vacate();
    }
    context.renewer.remove(this);
  }

  private void checkDeadline(long now) {
    if (schedule.hasExpired(now) && isHeld()) {
      lose(schedule.describeExpiry(), false);
    }
  }

  private void lose(String reason, boolean reportedByRelease) {
    synchronized (this) {
      // A renewal may have crossed the release, so only the release's own reply counts after it.
      if (lossReason != null || (released && !reportedByRelease)) {
        return;
      }
      lossReason = reason;
    }
    spec.metrics.countLoss();
    Log.error(
        "Rule '"
            + spec.name
            + "' lost the lock "
            + key()
            + ", held by thread '"
            + thread.getName()
            + "': "
            + reason
            + ". Another call may overlap this one.");
    calls.interruptAfterLoss();
    if (!reportedByRelease) {
      // This call may be stuck for good, so the next one in the local queue asks the store now.
      slot.vacate();
    }
  }

  private void warnIfLongHold(long now) {
    if (isLongHold(now) && !warnedOfLongHold) {
      warnedOfLongHold = true;
      new LongHold(this).log(released);
    }
  }

  private static String describeLoss(StoreReply reply) {
    return reply.status == StoreReply.Status.EVICTED
        ? "an operator released it"
        : "the store no longer has it (deleted, evicted, expired or lost in a failover)";
  }
}
