package dev.lockweave.lock;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/**
 * A wait for a busy lock on a fork-join thread. If a holder needs the same pool to finish its work,
 * waiters could take up every thread and starve it, so the pool is then told to start a spare one.
 * It is not told otherwise, since each spare would only take the next task and join the queue.
 */
final class ForkJoinWait implements ForkJoinPool.ManagedBlocker {
  private static final long CHECK_INTERVAL = MILLISECONDS.toNanos(20);

  private final CompletableFuture<?> acquired;
  private final long deadline;

  private ForkJoinWait(CompletableFuture<?> acquired, long deadline) {
    this.acquired = acquired;
    this.deadline = deadline;
  }

  /** As {@link FutureWaits#await}. */
  static boolean await(
      CompletableFuture<?> acquired,
      long deadline,
      Predicate<String> isAwaitedKey,
      LeaseRenewer leases) {
    ForkJoinWait wait = new ForkJoinWait(acquired, deadline);
    ForkJoinPool pool = ForkJoinTask.getPool();
    FutureWaits.unparkWhenDone(acquired);
    while (!wait.isReleasable()) {
      FutureWaits.park(
          acquired, System.nanoTime() + Math.min(CHECK_INTERVAL, deadline - System.nanoTime()));
      if (!wait.isReleasable()
          && leases.anyHeld(
              lease ->
                  (isAwaitedKey.test(lease.key()) || isHeldInPool(lease, pool))
                      && dependsOnOtherThreads(lease))) {
        try {
          ForkJoinPool.managedBlock(wait);
        } catch (InterruptedException e) {
          Thread.currentThread().interrupt();
        } catch (RejectedExecutionException noSpareThread) {
          wait.block();
        }
      }
    }
    return acquired.isDone();
  }

  private static boolean isHeldInPool(Lease lease, ForkJoinPool pool) {
    return lease.thread instanceof ForkJoinWorkerThread
        && ((ForkJoinWorkerThread) lease.thread).getPool().equals(pool);
  }

  /** Whether the holder waits for a future, or has returned one. */
  private static boolean dependsOnOtherThreads(Lease lease) {
    return LockSupport.getBlocker(lease.thread) instanceof ForkJoinPool.ManagedBlocker
        || !lease.calls.isOnThread();
  }

  @Override
  public boolean block() {
    FutureWaits.park(acquired, deadline);
    return true;
  }

  @Override
  public boolean isReleasable() {
    return acquired.isDone()
        || System.nanoTime() - deadline >= 0
        || Thread.currentThread().isInterrupted();
  }
}
