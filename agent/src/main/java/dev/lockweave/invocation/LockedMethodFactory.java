package dev.lockweave.invocation;

import dev.lockweave.lock.LockManager;
import dev.lockweave.metrics.LockMetrics;
import dev.lockweave.rules.RuleMode;
import dev.lockweave.rules.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;

/** Binds rules to methods. It outlives a reload, and so do the locks and counts that it has. */
public final class LockedMethodFactory {
  final LockManager locks;

  /** For {@code on-outage: local}. */
  final LockManager localLocks;

  /** The names of the rules that have been reported to lock inside a caller's transaction. */
  final Set<String> lockedLate;

  private final Settings settings;
  private final ConcurrentMap<String, LockMetrics> tallies;

  public LockedMethodFactory(Settings settings, LockManager locks, LockManager localLocks) {
    this(settings, locks, localLocks, new ConcurrentHashMap<>(), ConcurrentHashMap.newKeySet());
  }

  private LockedMethodFactory(
      Settings settings,
      LockManager locks,
      LockManager localLocks,
      ConcurrentMap<String, LockMetrics> tallies,
      Set<String> lockedLate) {
    this.settings = settings;
    this.locks = locks;
    this.localLocks = localLocks;
    this.tallies = tallies;
    this.lockedLate = lockedLate;
  }

  /** The same locks and counts, under reloaded settings. */
  public LockedMethodFactory with(Settings reloaded) {
    return new LockedMethodFactory(reloaded, locks, localLocks, tallies, lockedLate);
  }

  public LockedMethod of(TargetMethod target, List<RuleMatch> matches) {
    List<BoundRule> guards = new ArrayList<>();
    for (RuleMatch match : matches) {
      if (match.rule.mode != RuleMode.OFF) {
        guards.add(new BoundRule(match, target, settings, tally(match.rule.name)));
      }
    }
    return new LockedMethod(this, target, guards);
  }

  /** The counts of the rules with this name. */
  public LockMetrics tally(String name) {
    return tallies.computeIfAbsent(name, absent -> new LockMetrics());
  }

  /** Whether no call holds or waits for a lock. */
  public boolean isIdle() {
    return locks.isIdle() && localLocks.isIdle();
  }
}
