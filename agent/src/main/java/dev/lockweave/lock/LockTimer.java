package dev.lockweave.lock;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.lockweave.host.DaemonThreads;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;

/** The thread that renews leases and ends waits. No task that runs on it may block. */
public final class LockTimer implements AutoCloseable {
  private final ScheduledThreadPoolExecutor executor = DaemonThreads.scheduler("timer");

  public Future<?> every(Duration period, Runnable task) {
    return executor.scheduleWithFixedDelay(task, period.toNanos(), period.toNanos(), NANOSECONDS);
  }

  Future<?> after(long nanos, Runnable task) {
    return executor.schedule(DaemonThreads.loggingErrors(task), nanos, NANOSECONDS);
  }

  boolean isClosed() {
    return executor.isShutdown();
  }

  @Override
  public void close() {
    executor.shutdownNow();
  }
}
