package dev.lockweave.lock;

import dev.lockweave.metrics.LockMetrics;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Who holds and who waits at one moment. It is counted on demand, so calls pay nothing for it. */
public final class LockSnapshot {
  /** The oldest first. */
  public final List<LongHold> longHolds;

  private final Map<LockMetrics, Integer> held = new HashMap<>();
  private final Map<LockMetrics, Integer> waiting = new HashMap<>();
  private final Map<LockMetrics, Long> longestWait = new HashMap<>();

  public LockSnapshot(LockManager locks) {
    List<Grant> grants = locks.keeper.grants();
    long now = System.nanoTime();
    grants.stream()
        .filter(grant -> !grant.demand.observed)
        .forEach(grant -> held.merge(grant.demand.tally, 1, Integer::sum));
    longHolds =
        grants.stream()
            .filter(grant -> grant.isLong(now))
            .sorted(Comparator.comparingLong(grant -> grant.since - now))
            .map(LongHold::new)
            .collect(Collectors.toList());
    for (Attempt attempt : locks.attempts) {
      Acquisition bid = attempt.pending;
      if (bid != null && bid.contended) {
        waiting.merge(bid.demand.tally, 1, Integer::sum);
        longestWait.merge(bid.demand.tally, attempt.waited().toNanos(), Math::max);
      }
    }
  }

  public int held(LockMetrics tally) {
    return held.getOrDefault(tally, 0);
  }

  /** The calls that have found their lock taken, and still wait for it. */
  public int waiting(LockMetrics tally) {
    return waiting.getOrDefault(tally, 0);
  }

  public double longestWaitSeconds(LockMetrics tally) {
    return longestWait.getOrDefault(tally, 0L) / 1e9;
  }
}
