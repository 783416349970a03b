package dev.lockweave.lock;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Renews the leases that this node holds in one store. It sweeps over all of them instead of
 * setting a timer for each, because nearly all leases end long before their first renewal.
 */
final class LeaseRenewer {
  private static final Duration TICK = Duration.ofMillis(50);

  /** Sweeps are spaced out as leases grow in number, so that holding many costs little time. */
  private static final int LEASES_PER_TICK = 5_000;

  private static final int MAX_TICKS_PER_SWEEP = 20;

  private final LockTimer timer;
  private final Set<Lease> leases = ConcurrentHashMap.newKeySet();
  private volatile long nextSweepAt = System.nanoTime() + TICK.toNanos();

  LeaseRenewer(LockTimer timer) {
    this.timer = timer;
    timer.every(TICK, this::sweepIfDue);
  }

  void add(Lease lease) {
    leases.add(lease);
    scheduleIfDueBeforeSweep(lease);
  }

  void remove(Lease lease) {
    leases.remove(lease);
  }

  int size() {
    return leases.size();
  }

  List<Lease> heldLeases() {
    return leases.stream().filter(Lease::isHeld).collect(Collectors.toList());
  }

  boolean anyHeld(Predicate<Lease> test) {
    return leases.stream().anyMatch(lease -> lease.isHeld() && test.test(lease));
  }

  void renewAll() {
    leases.forEach(Lease::renew);
  }

  /** Gives a lease a timer of its own if the next sweep would come too late for it. */
  void scheduleIfDueBeforeSweep(Lease lease) {
    long dueAt = lease.nextMaintenanceAt();
    if (dueAt - nextSweepAt < 0 && lease.isHeld()) {
      timer.after(dueAt - System.nanoTime(), () -> maintain(lease, System.nanoTime(), 0));
    }
  }

  private void sweepIfDue() {
    long now = System.nanoTime();
    if (now - nextSweepAt < 0) {
      return;
    }
    long period =
        TICK.toNanos() * Math.min(1 + leases.size() / LEASES_PER_TICK, MAX_TICKS_PER_SWEEP);
    nextSweepAt = now + period;
    for (Lease lease : leases) {
      maintain(lease, now, period);
    }
  }

  private void maintain(Lease lease, long now, long nanosToNextSweep) {
    boolean renewed = lease.maintain(now, nanosToNextSweep);
    // A timer that found nothing due sets no other, because the last renewal has set one.
    if (renewed || nanosToNextSweep > 0) {
      scheduleIfDueBeforeSweep(lease);
    }
  }
}
