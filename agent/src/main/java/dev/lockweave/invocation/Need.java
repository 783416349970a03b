package dev.lockweave.invocation;

import dev.lockweave.host.Log;
import dev.lockweave.lock.Attempt;
import dev.lockweave.lock.HeldLock;
import dev.lockweave.lock.InterceptionPoint;
import dev.lockweave.lock.LockManager;
import dev.lockweave.lock.LockOwner;
import dev.lockweave.lock.LockRefusedException;
import dev.lockweave.lock.LockSpec;
import dev.lockweave.lock.OnLost;
import dev.lockweave.metrics.LockMetrics;
import dev.lockweave.rules.OnOutage;
import dev.lockweave.rules.ReleaseMode;
import dev.lockweave.rules.Rule;
import dev.lockweave.store.LockType;
import dev.lockweave.store.StoreException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The keys that one rule asks of one call, and the holds that the call has got for them. */
final class Need {
  private static final String IN_THIS_JVM = " (in this JVM)";

  final BoundRule guard;
  final List<HeldLock> holds = new ArrayList<>(1);
  private final List<String> keys;
  private @Nullable LockSpec asked;
  private long start;
  private boolean acquired;

  Need(BoundRule guard, List<String> keys) {
    this.guard = guard;
    this.keys = keys;
  }

  static boolean areObserved(List<Need> needs) {
    return needs.stream().allMatch(need -> need.guard.isObserved());
  }

  /** The same keys, for another call. */
  Need afresh() {
    return new Need(guard, keys);
  }

  /** The next attempt to wait for and {@link #accept}, or null once the call may go on. */
  @Nullable Attempt next(LockedMethodFactory sites, LockOwner caller, InterceptionPoint passage) {
    try {
      Attempt attempt = null;
      if (asked == null) {
        asked = guard.demand;
        attempt = inStore(sites.locks, caller, passage);
      }
      // Taken outage or not, so that calls which began before one exclude those that begin in it.
      if (attempt == null && locksLocally() && asked.equals(guard.demand)) {
        asked = guard.localDemand;
        List<String> localKeys =
            keys.stream().map(key -> key + IN_THIS_JVM).collect(Collectors.toList());
        long waitLeft = Math.max(0, guard.waitNanos - (System.nanoTime() - start));
        attempt = sites.localLocks.attempt(asked, localKeys, caller, passage, waitLeft);
      }
      return attempt;
    } catch (LockRefusedException refusal) {
      throw refused(refusal, Duration.ZERO);
    }
  }

  private @Nullable Attempt inStore(
      LockManager locks, LockOwner caller, InterceptionPoint passage) {
    if (guard.isObserved()) {
      observe(locks, caller, passage);
      return null;
    }
    if (locksLocally()) {
      start = System.nanoTime();
      // A call nested in one that began in an outage goes on as that one did. To ask the store now
      // could be to wait for a call that is itself waiting for the local lock.
      if (keys.stream().allMatch(key -> caller.has(key + IN_THIS_JVM) && !caller.has(key))) {
        return null;
      }
    }
    return locks.attempt(guard.demand, keys, caller, passage, guard.waitNanos);
  }

  private boolean locksLocally() {
    return guard.rule.onOutage == OnOutage.LOCAL && !guard.isObserved();
  }

  /** Keeps the attempt's holds, or throws {@link Busy} or a lock exception. */
  void accept(Attempt attempt, Function<Attempt, List<HeldLock>> outcome) {
    try {
      holds.addAll(outcome.apply(attempt));
      if (!attempt.isReentry()) {
        acquired = true;
        Objects.requireNonNull(asked).tally.count(LockMetrics.Outcome.ACQUIRED);
      }
    } catch (LockRefusedException refusal) {
      throw refused(refusal, attempt.waited());
    } catch (StoreException outage) {
      survive(outage);
    }
  }

  private void observe(LockManager locks, LockOwner caller, InterceptionPoint passage) {
    try {
      for (String key : keys) {
        HeldLock hold = locks.observe(guard.demand, key, caller, passage);
        if (hold != null) {
          holds.add(hold);
        }
      }
    } catch (LockRefusedException refusal) {
      guard.warnings.log(Log::warn, () -> "If enforced, a call would fail. " + explain(refusal));
    }
  }

  private RuntimeException refused(LockRefusedException refusal, Duration waited) {
    if (refusal.reason == LockRefusedException.Reason.BUSY) {
      guard.tally.count(LockMetrics.Outcome.BUSY);
      return new Busy(guard, refusal, waited);
    }
    ApiException failure =
        refusal.reason == LockRefusedException.Reason.LOST ? ApiException.LOST : ApiException.OTHER;
    return failure.in(guard.target, explain(refusal), null);
  }

  private String explain(LockRefusedException refusal) {
    return "Rule '"
        + guard.rule.name
        + "' cannot run "
        + guard.target
        + ": "
        + (refusal.reason == LockRefusedException.Reason.LOST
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
      guard.tally.count(LockMetrics.Outcome.UNAVAILABLE);
      throw ApiException.UNAVAILABLE.in(
          guard.target,
          "Rule '" + rule.name + "' could not lock " + keys.get(0) + ": " + outage.getMessage(),
          null);
    }
    boolean local = rule.onOutage == OnOutage.LOCAL;
    guard.tally.count(local ? LockMetrics.Outcome.LOCAL : LockMetrics.Outcome.UNLOCKED);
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

  /** Whether its holds last until the work behind a returned future or publisher has ended. */
  boolean outlastsReturn() {
    return guard.rule.release == ReleaseMode.ON_COMPLETION;
  }

  /** A reader leaves nothing uncommitted, and to keep its hold would bar a write that follows. */
  boolean outlastsCall() {
    return outlastsReturn() && guard.rule.type != LockType.READ;
  }

  /** Whether a transaction must not commit once one of these locks is lost. */
  boolean guardsCommit() {
    return guard.rule.onLost != OnLost.LOG && !guard.isObserved();
  }

  /** What was lost and why, or null while every lock stands. */
  @Nullable String loss() {
    if (!guard.isObserved()) {
      for (HeldLock hold : holds) {
        String reason = hold.loss();
        if (reason != null) {
          return "Rule '" + guard.rule.name + "' lost the lock " + hold.key() + ": " + reason + ".";
        }
      }
    }
    return null;
  }
}
