package dev.lockweave.async;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.lockweave.host.DaemonThreads;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.function.BooleanSupplier;

/** Asks, at most 100 ms apart, whether work that takes no callback has ended. */
final class Poller {
  private static final long MAX_DELAY_MILLIS = 100;

  /** It is not the thread that renews leases, because it runs the application's code. */
  private static final ScheduledThreadPoolExecutor EXECUTOR = DaemonThreads.scheduler("futures");

  static {
    EXECUTOR.setKeepAliveTime(CallbackExecutor.IDLE_SECONDS, SECONDS);
    EXECUTOR.allowCoreThreadTimeOut(true);
  }

  private Poller() {}

  /** Calls {@code hasEnded}, first on this thread, until it returns true. */
  static void until(BooleanSupplier hasEnded) {
    poll(hasEnded, 1);
  }

  private static void poll(BooleanSupplier hasEnded, long delayMillis) {
    boolean ended = false;
    try {
      ended = hasEnded.getAsBoolean();
    } finally {
      // Polling goes on even after an Error, or the lock would be held for ever.
      if (!ended) {
        long next = Math.min(2 * delayMillis, MAX_DELAY_MILLIS);
        EXECUTOR.schedule(() -> poll(hasEnded, next), delayMillis, MILLISECONDS);
      }
    }
  }
}
