package dev.lockweave.transaction;

import dev.lockweave.host.DaemonThreads;
import dev.lockweave.host.Log;
import dev.lockweave.host.LogThrottle;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Releases the locks of transactions that nobody will end, such as those of a dead thread. Its
 * thread exists only while local transactions hold locks.
 */
final class AbandonedTransactions {
  private static final long PERIOD_MILLIS = 1000;

  /** Each transaction that holds locks, and whether the last sweep found it abandoned. */
  private static final Map<LocalTransaction, Boolean> WATCHED = new ConcurrentHashMap<>();

  private static final AtomicBoolean SCHEDULED = new AtomicBoolean();
  private static final LogThrottle WARNINGS = new LogThrottle(Duration.ofMinutes(1));
  private static final ScheduledThreadPoolExecutor TIMER =
      new ScheduledThreadPoolExecutor(1, DaemonThreads.named("transactions"));

  static {
    TIMER.setKeepAliveTime(PERIOD_MILLIS, TimeUnit.MILLISECONDS);
    TIMER.allowCoreThreadTimeOut(true);
  }

  private AbandonedTransactions() {}

  static void watch(LocalTransaction transaction) {
    WATCHED.put(transaction, false);
    schedule();
  }

  static void stopWatching(LocalTransaction transaction) {
    WATCHED.remove(transaction);
  }

  private static void schedule() {
    if (!WATCHED.isEmpty() && SCHEDULED.compareAndSet(false, true)) {
      TIMER.schedule(AbandonedTransactions::sweep, PERIOD_MILLIS, TimeUnit.MILLISECONDS);
    }
  }

  private static void sweep() {
    try {
      WATCHED.forEach(AbandonedTransactions::check);
    } finally {
      SCHEDULED.set(false);
      schedule();
    }
  }

  /** It takes two sweeps, so that whoever has just taken a transaction over has time to end it. */
  private static void check(LocalTransaction transaction, boolean abandonedBefore) {
    String reason = transaction.reasonToAbandon();
    if (reason == null || !abandonedBefore) {
      WATCHED.replace(transaction, reason != null);
      return;
    }
    String origin = transaction.origin();
    if (transaction.abandon(reason)) {
      WARNINGS.log(
          Log::warn,
          () -> "Released the locks of " + origin + ": it was never ended, and " + reason + ".");
    }
  }
}
