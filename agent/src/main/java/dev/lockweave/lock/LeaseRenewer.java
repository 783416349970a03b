package dev.lockweave.lock;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.lockweave.host.DaemonThreads;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.stream.Collectors;

/**
 * The one thread that renews leases and runs timers. It sweeps over the live tenures instead of
 * setting a timer for each, because nearly all of them end long before their first renewal.
 */
public final class LeaseRenewer implements AutoCloseable {
  private static final long SWEEP = MILLISECONDS.toNanos(50);

  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, DaemonThreads.named("keeper"));
  private final Set<Lease> tenures = ConcurrentHashMap.newKeySet();
  private final long sweep;

  public LeaseRenewer(Duration watchdog) {
    sweep = Math.min(SWEEP, watchdog.toNanos() / 6);
    timer.setRemoveOnCancelPolicy(true);
    every(Duration.ofNanos(sweep), this::sweep);
  }

  /** Repeats a task that never blocks. */
  public Future<?> every(Duration period, Runnable task) {
    return timer.scheduleWithFixedDelay(
        DaemonThreads.survivable(task), period.toNanos(), period.toNanos(), NANOSECONDS);
  }

  Future<?> after(long nanos, Runnable task) {
    return timer.schedule(DaemonThreads.survivable(task), nanos, NANOSECONDS);
  }

  void keep(Lease tenure) {
    tenures.add(tenure);
  }

  void forget(Lease tenure) {
    tenures.remove(tenure);
  }

  boolean isClosed() {
    return timer.isShutdown();
  }

  int size() {
    return tenures.size();
  }

  List<Grant> grants() {
    return tenures.stream()
        .map(Lease::serving)
        .filter(Objects::nonNull)
        .collect(Collectors.toList());
  }

  void renewAll() {
    tenures.forEach(Lease::renew);
  }

  private void sweep() {
    long now = System.nanoTime();
    for (Lease tenure : tenures) {
      long untilDue = tenure.tend(now) - now;
      if (untilDue < sweep) {
        after(untilDue, () -> tenure.tend(System.nanoTime()));
      }
    }
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
