package dev.lockweave.hold;

import dev.lockweave.store.LockType;
import dev.lockweave.store.Terms;
import java.time.Duration;

/** What one rule asks for, whatever the key. */
public final class Demand {
  final String name;
  final Terms terms;
  public final Tally tally;

  /** Observed only: nobody waits for the store, and a loss is no error. */
  final boolean observed;

  final long warnWaitNanos;
  final long warnHoldNanos;

  /** A demand that warns of no wait or hold, however long. */
  public Demand(String name, Terms terms, Tally tally, boolean observed) {
    this(name, terms, tally, observed, Long.MAX_VALUE, Long.MAX_VALUE);
  }

  private Demand(
      String name,
      Terms terms,
      Tally tally,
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

  public Demand warningAfter(Duration wait, Duration hold) {
    return new Demand(name, terms, tally, observed, wait.toNanos(), hold.toNanos());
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
