package dev.lockweave.lock;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.lockweave.host.Log;
import dev.lockweave.store.Claim;
import dev.lockweave.store.StoreReply;
import dev.lockweave.text.Printable;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A claim that the store has granted, from the grant until its release. This node relies on it only
 * up to a deadline on its own clock, which each renewal moves forward.
 */
final class Lease {
  private static final long MAX_RETRY_DELAY = MILLISECONDS.toNanos(250);

  /** The store is told who a handed-over lock's holder is once that call has lasted this long. */
  private static final long PUBLISH_HOLDER_AFTER = MILLISECONDS.toNanos(100);

  final LockSpec spec;

  /** The thread that asked for the lock. */
  final Thread thread;

  final long heldSince = System.nanoTime();
  final NestedCalls calls = new NestedCalls(this);

  private final Claim claim;
  private final LocalWaitQueue.Slot slot;
  private final LockContext context;
  private final long leaseNanos;

  private volatile long deadline;
  private volatile long renewalDueAt;
  private volatile long keptUntil = heldSince;
  private volatile boolean released;
  private volatile boolean abandoned;
  private volatile boolean warnedOfLongHold;
  private volatile @Nullable String lossReason;
  private volatile @Nullable Lease successor;
  private volatile CompletableFuture<?> releaseReply = FutureWaits.DONE;

  /** Null until it is needed after a hand-over, since most such calls end before anyone asks. */
  private volatile @Nullable String holderText;

  /** Changed only under this object's monitor. */
  private volatile int renewalsInFlight;

  private Lease(
      LockSpec spec, Thread thread, Claim claim, LocalWaitQueue.Slot slot, LockContext context) {
    this.spec = spec;
    this.thread = thread;
    this.claim = claim;
    this.slot = slot;
    this.context = context;
    this.leaseNanos = MILLISECONDS.toNanos(claim.terms.leaseMillis);
  }

  /** It counts from {@code requestedAt}, because the store may have begun it at any time since. */
  static Lease granted(
      LockSpec spec,
      Thread thread,
      Claim claim,
      long requestedAt,
      LocalWaitQueue.Slot slot,
      LockContext context) {
    Lease lease = new Lease(spec, thread, claim, slot, context);
    lease.holderText = claim.holderText;
    lease.deadline = lease.deadlineFrom(requestedAt);
    lease.renewalDueAt = requestedAt + lease.leaseNanos / 3;
    return lease;
  }

  /** The rest of this lease, for the next call in the local queue. The store is not asked. */
  Lease handOverTo(LockSpec nextSpec, Thread nextThread) {
    Lease next = new Lease(nextSpec, nextThread, claim, slot, context);
    next.deadline = deadline;
    next.renewalDueAt =
        Math.min(renewalDueAt - next.heldSince, PUBLISH_HOLDER_AFTER) + next.heldSince;
    successor = next;
    return next;
  }

  /** One per cent is left in case the store's clock runs faster than ours. */
  private long deadlineFrom(long requestedAt) {
    return requestedAt + leaseNanos - leaseNanos / 100;
  }

  /** Records the call that acquired the lease, and starts renewing it. */
  void startHolding(HeldLock firstCall, LockOwner owner) {
    try {
      context.renewer.add(this);
      calls.add(firstCall, owner);
    } catch (RuntimeException | Error cutShort) {
      firstCall.abandon();
      throw cutShort;
    }
  }

  String key() {
    return claim.key;
  }

  synchronized String holderText() {
    String text = holderText;
    if (text == null) {
      text = context.holderText(spec, thread);
      holderText = text;
    }
    return text;
  }

  boolean isHeld() {
    return !released && lossReason == null;
  }

  /** Why the lock is gone, or null while it is held or if it was only observed. */
  @Nullable String lossReason() {
    checkDeadline(System.nanoTime());
    return spec.observed ? null : lossReason;
  }

  /**
   * Counts the lock as lost if it could expire while a commit is on its way. A renewal has just
   * been tried, so this happens only if the store did not answer, or if this JVM has paused since.
   */
  void loseIfTooShortForCommit() {
    if (claim.terms.renewed && deadline - System.nanoTime() < commitNanos()) {
      lose("it could not be renewed, and too little of its lease was left for a commit", false);
    }
  }

  /** Puts off the release, and any hand-over, until a commit that began by now has had its time. */
  void keepForUnansweredCommit() {
    keptUntil = System.nanoTime() + commitNanos();
  }

  /** The time that a database is given to complete a commit. */
  private long commitNanos() {
    return leaseNanos / 3;
  }

  boolean isLongHold(long now) {
    return now - heldSince > spec.warnHoldNanos;
  }

  long nextMaintenanceAt() {
    return renewalsInFlight > 0 || deadline - renewalDueAt < 0 ? deadline : renewalDueAt;
  }

  /**
   * Does whatever is due, and returns whether that was a renewal. One that would fall due before
   * the next sweep is sent early, so that many leases are renewed in one batch.
   */
  boolean maintain(long now, long nanosToNextSweep) {
    if (abandoned) {
      releaseAbandoned();
    }
    checkDeadline(now);
    if (!isHeld()) {
      return false;
    }
    warnIfLongHold(now);
    boolean due =
        renewalsInFlight == 0 && renewalDueAt - now <= Math.min(nanosToNextSweep, leaseNanos / 12);
    if (due) {
      renew();
    }
    return due;
  }

  /**
   * Asks the store whether the claim stands, and extends it. After a release it returns the reply
   * to that, and after a hand-over it renews the next call's lease. Always completes normally.
   */
  CompletableFuture<?> renew() {
    long requestedAt = System.nanoTime();
    checkDeadline(requestedAt);
    if (!startRenewal()) {
      Lease next = successor;
      return next == null ? releaseReply : next.renew();
    }
    CompletableFuture<StoreReply> reply;
    try {
      reply = context.store.renew(claim, holderText());
    } catch (RuntimeException | Error notSent) {
      finishRenewal(null, requestedAt);
      throw notSent;
    }
    return reply.handle((answer, outage) -> finishRenewal(answer, requestedAt));
  }

  private synchronized boolean startRenewal() {
    if (isHeld()) {
      renewalsInFlight++;
    }
    return isHeld();
  }

  private @Nullable StoreReply finishRenewal(@Nullable StoreReply reply, long requestedAt) {
    synchronized (this) {
      renewalsInFlight--;
      long delay = reply == null ? Math.min(leaseNanos / 10, MAX_RETRY_DELAY) : leaseNanos / 3;
      renewalDueAt = requestedAt + delay;
      if (reply != null && reply.status == StoreReply.Status.DONE && claim.terms.renewed) {
        deadline = deadlineFrom(requestedAt);
      }
    }
    if (reply != null && reply.status != StoreReply.Status.DONE) {
      lose(describeLoss(reply), false);
    }
    context.renewer.scheduleIfDueBeforeSweep(this);
    return reply;
  }

  /**
   * Passes the lock to the next call of this JVM, or else gives it back to the store. The result
   * completes normally, as soon as the last call that held the lock may return.
   */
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
          spec.canHandOver() && lastCall.canHandOver() && isHeld() && renewalsInFlight == 0;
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
            || (!spec.observed && !context.pendingReleases.allowNotWaiting());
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

  /**
   * Asks the next sweep to finish a release that was cut short or put off. It allocates nothing.
   */
  void abandon() {
    abandoned = true;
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
    if (now - deadline >= 0 && isHeld()) {
      String length = Printable.duration(Duration.ofNanos(leaseNanos));
      lose(
          claim.terms.renewed
              ? "it could not be renewed within its lease of " + length
              : "its fixed lease of " + length + " ran out",
          false);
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
    if (!spec.observed) {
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
    }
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
