package dev.lockweave.host;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;

/**
 * Makes the agent's threads, which neither keep the JVM alive nor pin an application's classes. The
 * application can fill the heap at any time, so any line on these threads can throw an error.
 */
public final class DaemonThreads {
  private static final long RETRY_MILLIS = 200;

  private static final Executor STARTUP =
      new ThreadPoolExecutor(0, 1, 0, SECONDS, new LinkedBlockingQueue<>(), named("start"));

  private DaemonThreads() {}

  /**
   * Runs a step of the agent's start in the background, after the steps given before it, and again
   * for as long as it throws. On few cores, parallel steps would slow the one that the application
   * waits for. Only the {@link StartUpDelay} may block.
   */
  public static void runStartUpStep(Runnable step) {
    STARTUP.execute(() -> retryUntilDone(step));
  }

  /** A factory of threads named {@code lockweave-<name>}. */
  public static ThreadFactory named(String name) {
    // Before Java 24 a thread inherits the protection domains, and so the class loaders, of the
    // code that creates it, unless that code is privileged.
    return task ->
        AccessController.doPrivileged((PrivilegedAction<Thread>) () -> daemon(name, task));
  }

  /** An executor with one thread, whose thread and repeating tasks go on after any error. */
  public static ScheduledThreadPoolExecutor scheduler(String name) {
    return new ResilientScheduler(named(name));
  }

  /** A task that logs whatever it throws. An executor stops repeating a task that throws once. */
  public static Runnable loggingErrors(Runnable task) {
    return () -> {
      try {
        task.run();
      } catch (Throwable failure) {
        logFailure(failure);
      }
    };
  }

  /**
   * A task that only does ahead of time what another thread will need. That thread reports a
   * failure when it meets it, such as a heap that the rules have filled.
   */
  public static Runnable ignoringErrors(Runnable preparation) {
    return () -> {
      try {
        preparation.run();
      } catch (Throwable reportedElsewhere) {
        // Logging it here would say the same thing twice, with a stack trace.
      }
    };
  }

  /**
   * Runs a step again, after a pause, for as long as it throws. Only the first failure is logged.
   * An interrupt ends the attempts.
   */
  public static void retryUntilDone(Runnable step) {
    for (boolean first = true; ; first = false) {
      try {
        step.run();
        return;
      } catch (Throwable failure) {
        if (first) {
          logFailure(failure);
        }
      }
      if (!pauseBeforeRetry()) {
        return;
      }
    }
  }

  /** Returns false if the thread was interrupted. */
  static boolean pauseBeforeRetry() {
    try {
      Thread.sleep(RETRY_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (OutOfMemoryError e) {
      // Newer JDKs allocate in sleep. The caller just tries again sooner.
    }
    return !Thread.currentThread().isInterrupted();
  }

  /** Never throws. */
  static void logFailure(Throwable failure) {
    try {
      Log.error("A task failed on the thread " + Thread.currentThread().getName(), failure);
    } catch (Throwable noMemory) {
      // Even a string constant takes memory when it is first used.
    }
  }

  private static Thread daemon(String name, Runnable task) {
    Thread thread = new Thread(task, "lockweave-" + name);
    thread.setDaemon(true);
    thread.setContextClassLoader(DaemonThreads.class.getClassLoader());
    thread.setUncaughtExceptionHandler((dying, failure) -> logFailure(failure));
    return thread;
  }
}
