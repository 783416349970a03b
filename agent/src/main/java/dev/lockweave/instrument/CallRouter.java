package dev.lockweave.instrument;

import dev.lockweave.async.StageRecorder;
import dev.lockweave.hook.InterceptedCall;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Passes calls to the plan in force, and knows whether any is still on its way to a lock. */
final class CallRouter {
  private final LongAdder entered = new LongAdder();
  private final LongAdder left = new LongAdder();
  private final JdkClassWeaver forkJoinWeaver;

  /** Null before the first plan and after a detach. Methods then just run. */
  private volatile @Nullable WeavingPlan plan;

  CallRouter(JdkClassWeaver forkJoinWeaver) {
    this.forkJoinWeaver = forkJoinWeaver;
  }

  /** The last plan, while the calls that began under it are ending. Only its hooks still run. */
  private volatile @Nullable WeavingPlan draining;

  @Nullable WeavingPlan draining() {
    return draining;
  }

  void setDraining(@Nullable WeavingPlan last) {
    draining = last;
  }

  @Nullable WeavingPlan plan() {
    return plan;
  }

  void setPlan(@Nullable WeavingPlan next) {
    plan = next;
  }

  @Nullable InterceptedCall enter(
      Class<?> type, String methodId, @Nullable Object self, @Nullable Object[] args)
      throws Throwable {
    if (type == ForkJoinPool.class) {
      return ForkJoinIsolation.enter(methodId);
    } else if (type == CompletableFuture.class) {
      return StageRecorder.enter(methodId, self, args);
    }
    WeavingPlan inForce = plan;
    WeavingPlan current = inForce != null ? inForce : draining;
    if (current == null) {
      return null;
    }
    InterceptorChain chain = current.chainCache().forCall(type, methodId, self, args);
    if (!chain.takesLocks()) {
      return chain.enter(self, args);
    }
    if (Thread.currentThread() instanceof ForkJoinWorkerThread) {
      forkJoinWeaver.ensureWoven();
    }
    if (inForce == null) {
      return null;
    }
    entered.increment();
    try {
      // A detach clears the plan before it reads the counts, so one of the two sees the other.
      return plan == null ? null : chain.enter(self, args);
    } finally {
      left.increment();
    }
  }

  boolean isIdle() {
    long done = left.sum();
    return entered.sum() == done;
  }
}
