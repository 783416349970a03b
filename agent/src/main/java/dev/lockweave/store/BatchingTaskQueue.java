package dev.lockweave.store;

import dev.lockweave.host.Log;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Tasks from any thread, run in order and in bursts, so that a burst costs one thread hop. */
final class BatchingTaskQueue {
  /** Leaves the thread time for replies, however fast tasks arrive. */
  private static final int LONGEST_BURST = 1024;

  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean scheduled = new AtomicBoolean();
  private volatile @Nullable Executor executor;
  private volatile Runnable afterBurst = () -> {};

  void add(Runnable task) {
    tasks.add(task);
    schedule();
  }

  void runOn(Executor executor, Runnable afterBurst) {
    this.afterBurst = afterBurst;
    this.executor = executor;
    schedule();
  }

  /** Calls the thread, unless it has been called already. */
  void schedule() {
    Executor current = executor;
    if (current != null && !scheduled.get() && scheduled.compareAndSet(false, true)) {
      try {
        current.execute(this::burst);
      } catch (RejectedExecutionException closedMeanwhile) {
        burst();
      } catch (OutOfMemoryError notNow) {
        // The task is queued, so its caller must go on waiting. The next call here takes it along.
        scheduled.set(false);
      }
    }
  }

  private void burst() {
    try {
      Runnable task;
      for (int i = 0; i < LONGEST_BURST && (task = tasks.poll()) != null; i++) {
        task.run();
      }
      afterBurst.run();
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
