package dev.lockweave.lock;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.lockweave.metrics.LockMetrics;
import dev.lockweave.store.ClaimTerms;
import dev.lockweave.store.LockType;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** How one rule takes and holds its locks, whatever the key. */
public final class LockSpec {
  /** What a lock is held until. */
  public enum HeldUntil {
    METHOD_RETURNS,
    /** The method has returned, and its future or publisher has completed. */
    WORK_ENDS,
    /** The work has ended, and so has every transaction that the call is part of. */
    TRANSACTION_ENDS
  }

  public final String name;
  public final HeldUntil heldUntil;
  public final OnLost onLost;

  /** Whether the lock only counts overlaps. No call waits for it, and losing it is no error. */
  public final boolean observed;

  final ClaimTerms terms;
  final LockMetrics metrics;
  final long waitNanos;
  final long warnWaitNanos;
  final long warnHoldNanos;
  private final BooleanSupplier mustAwaitRelease;

  private LockSpec(Builder builder) {
    this.name = builder.name;
    this.terms = builder.terms;
    this.metrics = builder.metrics;
    this.heldUntil = builder.heldUntil;
    this.observed = builder.observed;
    this.onLost = builder.observed ? OnLost.LOG : builder.onLost;
    this.waitNanos = builder.waitNanos;
    this.mustAwaitRelease = builder.mustAwaitRelease;
    this.warnWaitNanos = builder.warnWaitNanos;
    this.warnHoldNanos = builder.warnHoldNanos;
  }

  public static Builder builder(String name, ClaimTerms terms, LockMetrics metrics) {
    return new Builder(name, terms, metrics);
  }

  public LockType type() {
    return terms.type;
  }

  /** How many calls of this JVM may ask the store for one key at once. The rest queue locally. */
  int localSlots() {
    switch (terms.type) {
      case EXCLUSIVE:
      case WRITE:
        return 1;
      case SEMAPHORE:
        return terms.permits;
      default:
        // Readers share the lock, and the store must see every fair waiter and time every window.
        return Integer.MAX_VALUE;
    }
  }

  /** A fixed lease is counted from its own call, so only a renewed one can pass to another call. */
  boolean canReceiveHandOverFrom(LockSpec previous) {
    return terms.renewed
        && terms.type == previous.terms.type
        && terms.permits == previous.terms.permits;
  }

  /** A call that fails on a lost lock must release it in the store, whose reply shows a loss. */
  boolean canHandOver() {
    return terms.renewed && !onLost.alwaysFailsCall();
  }

  /**
   * Whether the call must wait for the store's reply to its release. Not waiting saves the call one
   * of its two round trips.
   */
  boolean needsReleaseReply(CallOutcome outcome, long heldNanos) {

    if (onLost.alwaysFailsCall()) {
      return true;
    }
    if (terms.type.hasWindow()) {
      // While much of its window is left, the key stays taken whether or not the release has
      // arrived.
      return !outcome.keepsWindow(terms.type)
          || heldNanos > MILLISECONDS.toNanos(terms.windowMillis) / 2;
    }
    return mustAwaitRelease.getAsBoolean();
  }

  /** By default a lock is not waited for, lasts as long as it can, and draws no warning. */
  public static final class Builder {
    private final String name;
    private final ClaimTerms terms;
    private final LockMetrics metrics;
    private HeldUntil heldUntil = HeldUntil.TRANSACTION_ENDS;
    private OnLost onLost = OnLost.ROLLBACK;
    private boolean observed;
    private BooleanSupplier mustAwaitRelease = () -> true;
    private long waitNanos;
    private long warnWaitNanos = Long.MAX_VALUE;
    private long warnHoldNanos = Long.MAX_VALUE;

    private Builder(String name, ClaimTerms terms, LockMetrics metrics) {
      this.name = name;
      this.terms = terms;
      this.metrics = metrics;
    }

    public Builder waitAtMost(Duration wait) {
      waitNanos = wait.toNanos();
      return this;
    }

    public Builder heldUntil(HeldUntil end) {
      heldUntil = end;
      return this;
    }

    public Builder onLost(OnLost policy) {
      onLost = policy;
      return this;
    }

    public Builder observed(boolean onlyObserved) {
      observed = onlyObserved;
      return this;
    }

    /** Whether some caller of this lock would give up before a release on its way has arrived. */
    public Builder mustAwaitRelease(BooleanSupplier test) {
      mustAwaitRelease = test;
      return this;
    }

    public Builder warnAfter(Duration wait, Duration hold) {
      warnWaitNanos = wait.toNanos();
      warnHoldNanos = hold.toNanos();
      return this;
    }

    public LockSpec build() {
      return new LockSpec(this);
    }
  }
}
