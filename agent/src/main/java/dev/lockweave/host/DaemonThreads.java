package dev.lockweave.host;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;

/** Makes the agent's threads, which neither keep the JVM alive nor pin an application's classes. */
public final class DaemonThreads {
  private static final Executor START =
      new ThreadPoolExecutor(0, 1, 0, SECONDS, new LinkedBlockingQueue<>(), named("start"));

  private DaemonThreads() {}

  /**
   * Runs a step of the agent's start, which must not block, once those given before it are done. On
   * few cores, steps that ran side by side would hold up the one that the application waits for.
   */
  public static void inTurn(Runnable step) {
    START.execute(step);
  }

  /** A factory of threads named {@code lockweave-<name>}. */
  public static ThreadFactory named(String name) {
    // Before Java 24 a thread inherits the protection domains, and so the class loaders, of the
    // code that creates it, unless that code is privileged.
    return task ->
        AccessController.doPrivileged((PrivilegedAction<Thread>) () -> daemon(name, task));
  }

  /** An executor drops a repeating task that throws once, even for the application's OOM. */
  public static Runnable survivable(Runnable task) {
    return () -> {
      try {
        task.run();
      } catch (Throwable bug) {
        Log.error("A timer task failed", bug);
      }
    };
  }

  private static Thread daemon(String name, Runnable task) {
    Thread thread = new Thread(task, "lockweave-" + name);
    thread.setDaemon(true);
    thread.setContextClassLoader(DaemonThreads.class.getClassLoader());
    thread.setUncaughtExceptionHandler((dead, bug) -> Log.error(dead.getName() + " died", bug));
    return thread;
  }
}
