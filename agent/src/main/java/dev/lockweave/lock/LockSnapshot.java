package dev.lockweave.lock;

import dev.lockweave.metrics.LockMetrics;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Who holds and who waits at one moment. It is counted on demand, so calls pay nothing for it. */
public final class LockSnapshot {
  /** The oldest first. */
  public final List<LongHold> longHolds;

  /** The calls that have found their lock taken and still wait for it, the longest wait first. */
  public final List<WaitingCall> waiters;

  private final Map<LockMetrics, Integer> held = new HashMap<>();
  private final Map<LockMetrics, Integer> waiting = new HashMap<>();
  private final Map<LockMetrics, Long> longestWaitNanos = new HashMap<>();

  LockSnapshot(List<Lease> leases, Collection<Acquisition> acquisitions) {
    long now = System.nanoTime();
    leases.forEach(lease -> held.merge(lease.spec.metrics, 1, Integer::sum));
    longHolds =
        leases.stream()
            .filter(lease -> lease.isLongHold(now))
            .sorted(Comparator.comparingLong(lease -> lease.heldSince - now))
            .map(LongHold::new)
            .collect(Collectors.toList());
    waiters = new ArrayList<>();
    for (Acquisition acquisition : acquisitions) {
      if (acquisition.isContended()) {
        WaitingCall waiter = new WaitingCall(acquisition);
        waiters.add(waiter);
        waiting.merge(acquisition.spec.metrics, 1, Integer::sum);
        longestWaitNanos.merge(acquisition.spec.metrics, waiter.waited.toNanos(), Math::max);
      }
    }
    waiters.sort((one, other) -> other.waited.compareTo(one.waited));
  }

  public int held(LockMetrics rule) {
    return held.getOrDefault(rule, 0);
  }

  public int waiting(LockMetrics rule) {
    return waiting.getOrDefault(rule, 0);
  }

  public double longestWaitSeconds(LockMetrics rule) {
    return longestWaitNanos.getOrDefault(rule, 0L) / 1e9;
  }
}
