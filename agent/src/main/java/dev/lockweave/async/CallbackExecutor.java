package dev.lockweave.async;

import dev.lockweave.host.DaemonThreads;
import dev.lockweave.host.Log;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The threads on which the application's code goes on after a wait for the store. That code may
 * block, even for another callback, so it gets neither the store's thread nor a bounded pool.
 */
public final class CallbackExecutor {
  /** Short, so that nothing has to stop these threads, and their thread locals soon go. */
  static final long IDLE_SECONDS = 2;

  private static final Executor THREADS =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          IDLE_SECONDS,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          DaemonThreads.named("callback"));
  private static final Queue<Runnable> TASKS = new ConcurrentLinkedQueue<>();

  /**
   * Only one thread is started at a time, so that a burst of short tasks does not start one each.
   */
  private static final AtomicBoolean WORKER_STARTING = new AtomicBoolean();

  private CallbackExecutor() {}

  /**
   * Completes normally once {@code step} has, either way: at once if that is so already, and
   * otherwise on a thread that has this one's context class loader.
   */
  public static CompletableFuture<?> after(CompletableFuture<?> step) {
    CompletableFuture<Boolean> next = new CompletableFuture<>();
    if (step.isDone()) {
      next.complete(true);
      return next;
    }
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    step.whenComplete(
        (result, failure) -> {
          TASKS.add(() -> complete(next, context));
          startWorker();
        });
    return next;
  }

  private static void complete(CompletableFuture<Boolean> next, @Nullable ClassLoader context) {
    Thread thread = Thread.currentThread();
    ClassLoader own = thread.getContextClassLoader();
    thread.setContextClassLoader(context);
    next.complete(true);
    thread.setContextClassLoader(own);
    // An interrupt that was meant for this callback must not reach the next.
    Thread.interrupted();
  }

  private static void startWorker() {
    if (!TASKS.isEmpty() && WORKER_STARTING.compareAndSet(false, true)) {
      try {
        THREADS.execute(CallbackExecutor::runTasks);
      } catch (OutOfMemoryError noThread) {
        WORKER_STARTING.set(false);
        Log.error("Callbacks wait, because no thread could be started for them", noThread);
      }
    }
  }

  private static void runTasks() {
    WORKER_STARTING.set(false);
    for (Runnable task = TASKS.poll(); task != null; task = TASKS.poll()) {
      startWorker();
      task.run();
    }
  }
}
