package dev.lockweave.store;

import dev.lockweave.host.Log;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Runs tasks from any thread in order, many at a time, so that they share one thread switch. */
final class BatchingTaskQueue {
  /** Leaves the thread time for replies, however fast tasks arrive. */
  private static final int MAX_BATCH_SIZE = 1024;

  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean scheduled = new AtomicBoolean();
  private volatile @Nullable Executor executor;
  private volatile Runnable afterBatch = () -> {};

  void add(Runnable task) {
    tasks.add(task);
    schedule();
  }

  void runOn(Executor executor, Runnable afterBatch) {
    this.afterBatch = afterBatch;
    this.executor = executor;
    schedule();
  }

  /** Asks the executor to run the queued tasks, unless it has been asked already. */
  void schedule() {
    Executor current = executor;
    if (current != null && !scheduled.get() && scheduled.compareAndSet(false, true)) {
      try {
        current.execute(() -> runBatch(current));
      } catch (RejectedExecutionException closed) {
        runBatch(current);
      } catch (OutOfMemoryError e) {
        // The task is queued, so its caller must go on waiting. The next attempt will run it.
        scheduled.set(false);
      }
    }
  }

  private void runBatch(Executor current) {
    try {
      Runnable task;
      for (int i = 0; i < MAX_BATCH_SIZE && (task = tasks.poll()) != null; i++) {
        task.run();
        if (!current.equals(executor)) {
          // The task has moved the queue to another executor, which runs the rest.
          break;
        }
      }
      if (current.equals(executor)) {
        afterBatch.run();
      }
    } catch (RuntimeException | Error bug) {
      Log.error("A request to the store went wrong", bug);
    } finally {
      scheduled.set(false);
    }
    if (!tasks.isEmpty()) {
      schedule();
    }
  }
}
