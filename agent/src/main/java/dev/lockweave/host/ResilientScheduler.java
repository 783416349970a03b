package dev.lockweave.host;

import java.util.concurrent.RunnableScheduledFuture;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A single-threaded scheduler that outlasts a full heap. The JDK's own does not: its thread
 * allocates while it waits for a task, and if the replacement cannot be created either, nothing
 * runs until somebody submits a new task.
 */
final class ResilientScheduler extends ScheduledThreadPoolExecutor {
  ResilientScheduler(ThreadFactory threads) {
    super(1);
    setRemoveOnCancelPolicy(true);
    setThreadFactory(
        worker -> {
          Thread thread = threads.newThread(worker);
          thread.setUncaughtExceptionHandler((dying, failure) -> replaceThread(failure));
          return thread;
        });
  }

  @Override
  public ScheduledFuture<?> scheduleWithFixedDelay(
      Runnable task, long initialDelay, long delay, TimeUnit unit) {
    return super.scheduleWithFixedDelay(
        DaemonThreads.loggingErrors(task), initialDelay, delay, unit);
  }

  @Override
  public ScheduledFuture<?> scheduleAtFixedRate(
      Runnable task, long initialDelay, long period, TimeUnit unit) {
    return super.scheduleAtFixedRate(DaemonThreads.loggingErrors(task), initialDelay, period, unit);
  }

  /** A failure here is not the task's own: the executor could not queue the task's next run. */
  @Override
  protected void afterExecute(Runnable task, @Nullable Throwable failure) {
    if (failure == null) {
      return;
    }
    do {
      try {
        if (!((RunnableScheduledFuture<?>) task).isDone() && !getQueue().contains(task)) {
          getQueue().add(task);
        }
        return;
      } catch (OutOfMemoryError stillFull) {
        // The loop tries again.
      }
    } while (DaemonThreads.pauseBeforeRetry());
  }

  /** Runs on the dying thread. It uses no lambda, since creating one takes memory. */
  private void replaceThread(Throwable cause) {
    do {
      try {
        prestartCoreThread();
        DaemonThreads.logFailure(cause);
        return;
      } catch (OutOfMemoryError stillFull) {
        // The loop tries again.
      }
    } while (DaemonThreads.pauseBeforeRetry());
  }
}
