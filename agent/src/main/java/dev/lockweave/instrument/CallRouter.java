package dev.lockweave.instrument;

import dev.lockweave.hook.InterceptedCall;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Leads calls to the plan in force, and knows whether any is still on its way to a lock. */
final class CallRouter {
  private final LongAdder arrived = new LongAdder();
  private final LongAdder passed = new LongAdder();

  /** Null before the first plan and after a detach: methods then just run. */
  volatile @Nullable WeavingPlan plan;

  @Nullable InterceptedCall enter(
      Class<?> type, String method, @Nullable Object self, @Nullable Object[] args)
      throws Throwable {
    arrived.increment();
    try {
      WeavingPlan current = plan;
      return current == null
          ? null
          : current
              .chains
              .of(type, method, self == null ? type : self.getClass())
              .enter(self, args);
    } finally {
      passed.increment();
    }
  }

  boolean isEmpty() {
    long left = passed.sum();
    return arrived.sum() == left;
  }
}
