package dev.lockweave.call;

import dev.lockweave.hold.Attempt;
import dev.lockweave.hold.Caller;
import dev.lockweave.hold.Demand;
import dev.lockweave.hold.Hold;
import dev.lockweave.hold.Locks;
import dev.lockweave.hold.Passage;
import dev.lockweave.hold.Refusal;
import dev.lockweave.hold.Tally;
import dev.lockweave.host.Log;
import dev.lockweave.rules.OnOutage;
import dev.lockweave.rules.Rule;
import dev.lockweave.store.StoreException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The keys that one rule asks of one call, and the holds that the call has got for them. */
final class Need {
  private static final String IN_THIS_JVM = " (in this JVM)";

  final Guard guard;
  final List<Hold> holds = new ArrayList<>(1);
  private final List<String> keys;
  private boolean acquired;

  Need(Guard guard, List<String> keys) {
    this.guard = guard;
    this.keys = keys;
  }

  /**
   * Blocks until the call may go on under this rule, or throws {@link Busy} or a lock exception.
   */
  void take(Sites sites, Caller caller, Passage passage) {
    if (guard.isObserved()) {
      observe(sites.locks, caller, passage);
      return;
    }
    long start = System.nanoTime();
    boolean local = guard.rule.onOutage == OnOutage.LOCAL;
    // A call nested in one that began in an outage goes on as that one did. To ask the store now
    // could be to wait for a call that is itself waiting for the local lock.
    boolean inLocalCall =
        local && keys.stream().allMatch(key -> caller.has(key + IN_THIS_JVM) && !caller.has(key));
    if (!inLocalCall) {
      take(sites.locks, guard.demand, keys, caller, passage, guard.waitNanos);
    }
    if (local) {
      // Taken outage or not, so that calls which began before one exclude those that begin in it.
      List<String> localKeys =
          keys.stream().map(key -> key + IN_THIS_JVM).collect(Collectors.toList());
      long waitLeft = Math.max(0, guard.waitNanos - (System.nanoTime() - start));
      take(sites.localLocks, guard.localDemand, localKeys, caller, passage, waitLeft);
    }
  }

  private void take(
      Locks locks,
      Demand demand,
      List<String> wanted,
      Caller caller,
      Passage passage,
      long waitNanos) {
    Attempt attempt = null;
    try {
      attempt = locks.attempt(demand, wanted, caller, passage, waitNanos);
      holds.addAll(attempt.await());
      if (!attempt.isReentry()) {
        acquired = true;
        demand.tally.count(Tally.Outcome.ACQUIRED);
      }
    } catch (Refusal refusal) {
      throw refused(refusal, attempt == null ? Duration.ZERO : attempt.waited());
    } catch (StoreException outage) {
      survive(outage);
    }
  }

  private void observe(Locks locks, Caller caller, Passage passage) {
    try {
      for (String key : keys) {
        Hold hold = locks.observe(guard.demand, key, caller, passage);
        if (hold != null) {
          holds.add(hold);
        }
      }
    } catch (Refusal refusal) {
      guard.warnings.log(Log::warn, () -> "If enforced, a call would fail. " + explain(refusal));
    }
  }

  private RuntimeException refused(Refusal refusal, Duration waited) {
    if (refusal.reason == Refusal.Reason.BUSY) {
      guard.tally.count(Tally.Outcome.BUSY);
      return new Busy(guard, refusal, waited);
    }
    Failure failure = refusal.reason == Refusal.Reason.LOST ? Failure.LOST : Failure.OTHER;
    return failure.in(guard.target, explain(refusal), null);
  }

  private String explain(Refusal refusal) {
    return "Rule '"
        + guard.rule.name
        + "' cannot run "
        + guard.target
        + ": "
        + (refusal.reason == Refusal.Reason.LOST
            ? "the call around it has lost the lock " + refusal.key + "."
            : "it needs the write lock "
                + refusal.key
                + " inside a call that holds the read lock, and would wait for itself. Give the"
                + " outer method the write lock, or write after the read has ended.");
  }

  /** Returns only if the rule lets the call go on without the store. */
  private void survive(StoreException outage) {
    Rule rule = guard.rule;
    if (rule.onOutage == OnOutage.FAIL) {
      guard.tally.count(Tally.Outcome.UNAVAILABLE);
      throw Failure.UNAVAILABLE.in(
          guard.target,
          "Rule '" + rule.name + "' could not lock " + keys.get(0) + ": " + outage.getMessage(),
          null);
    }
    boolean local = rule.onOutage == OnOutage.LOCAL;
    guard.tally.count(local ? Tally.Outcome.LOCAL : Tally.Outcome.UNLOCKED);
    guard.warnings.log(
        Log::warn,
        () ->
            "Rule '"
                + rule.name
                + "' lets calls run "
                + (local ? "under a lock in this JVM only" : "without a lock")
                + ", as its on-outage says.");
  }

  /** Whether the call only shares locks that a call around it took. */
  boolean isReentry() {
    return !acquired;
  }

  /** What was lost and why, or null while every lock stands. */
  @Nullable String loss() {
    if (!guard.isObserved()) {
      for (Hold hold : holds) {
        String reason = hold.loss();
        if (reason != null) {
          return "Rule '" + guard.rule.name + "' lost the lock " + hold.key() + ": " + reason + ".";
        }
      }
    }
    return null;
  }
}
