package dev.lockweave.lock;

import dev.lockweave.metrics.LockMetrics;
import dev.lockweave.store.ClaimTerms;
import dev.lockweave.store.LockType;
import java.time.Duration;

/** What one rule asks for, whatever the key. */
public final class LockSpec {
  final String name;
  final ClaimTerms terms;
  public final LockMetrics tally;

  /** Observed only: nobody waits for the store, and a loss is no error. */
  final boolean observed;

  final long warnWaitNanos;
  final long warnHoldNanos;

  /** A demand that warns of no wait or hold, however long. */
  public LockSpec(String name, ClaimTerms terms, LockMetrics tally, boolean observed) {
    this(name, terms, tally, observed, Long.MAX_VALUE, Long.MAX_VALUE);
  }

  private LockSpec(
      String name,
      ClaimTerms terms,
      LockMetrics tally,
      boolean observed,
      long warnWaitNanos,
      long warnHoldNanos) {
    this.warnWaitNanos = warnWaitNanos;
    this.warnHoldNanos = warnHoldNanos;
    this.name = name;
    this.terms = terms;
    this.tally = tally;
    this.observed = observed;
  }

  public LockSpec warningAfter(Duration wait, Duration hold) {
    return new LockSpec(name, terms, tally, observed, wait.toNanos(), hold.toNanos());
  }

  /** How many calls of this JVM could hold one key at once; more need not ask the store. */
  int seats() {
    switch (terms.type) {
      case EXCLUSIVE:
      case WRITE:
        return 1;
      case SEMAPHORE:
        return terms.permits;
      default:
        // Readers share, and the store must see each fair waiter and time each window itself.
        return Integer.MAX_VALUE;
    }
  }

  /** A fixed lease starts with its own call, so only a renewed one can change hands. */
  boolean allowsHandOver() {
    return terms.type == LockType.EXCLUSIVE && terms.renewed;
  }
}
