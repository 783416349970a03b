package dev.lockweave.call;

import dev.lockweave.hold.Locks;
import dev.lockweave.hold.Tally;
import dev.lockweave.rules.Mode;
import dev.lockweave.rules.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;

/** Binds rules to methods. It outlives a reload, and so do the locks and counts that it has. */
public final class Sites {
  final Locks locks;

  /** For {@code on-outage: local}. */
  final Locks localLocks;

  /** The names of the rules that have been reported to lock inside a caller's transaction. */
  final Set<String> lockedLate;

  private final Settings settings;
  private final ConcurrentMap<String, Tally> tallies;

  public Sites(Settings settings, Locks locks, Locks localLocks) {
    this(settings, locks, localLocks, new ConcurrentHashMap<>(), ConcurrentHashMap.newKeySet());
  }

  private Sites(
      Settings settings,
      Locks locks,
      Locks localLocks,
      ConcurrentMap<String, Tally> tallies,
      Set<String> lockedLate) {
    this.settings = settings;
    this.locks = locks;
    this.localLocks = localLocks;
    this.tallies = tallies;
    this.lockedLate = lockedLate;
  }

  /** The same locks and counts, under reloaded settings. */
  public Sites with(Settings reloaded) {
    return new Sites(reloaded, locks, localLocks, tallies, lockedLate);
  }

  public Site of(Target target, List<Match> matches) {
    List<Guard> guards = new ArrayList<>();
    for (Match match : matches) {
      if (match.rule.mode != Mode.OFF) {
        guards.add(new Guard(match, target, settings, tally(match.rule.name)));
      }
    }
    return new Site(this, target, guards);
  }

  /** The counts of the rules with this name. */
  public Tally tally(String name) {
    return tallies.computeIfAbsent(name, absent -> new Tally());
  }

  /** Whether no call holds or waits for a lock. */
  public boolean isIdle() {
    return locks.isIdle() && localLocks.isIdle();
  }
}
