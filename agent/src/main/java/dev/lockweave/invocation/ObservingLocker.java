package dev.lockweave.invocation;

import dev.lockweave.host.Log;
import dev.lockweave.host.LogThrottle;
import dev.lockweave.lock.FutureWaits;
import dev.lockweave.lock.LockManager;
import dev.lockweave.lock.LockRefusedException;
import dev.lockweave.lock.LockSpec;
import dev.lockweave.lock.LockWait;
import dev.lockweave.metrics.ObservedCalls;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** For {@code mode: observe}: counts the overlaps that the rule would prevent, and never waits. */
final class ObservingLocker implements Locker {
  private final LockManager lockManager;
  private final LockSpec spec;
  private final TargetMethod target;
  private final ObservedCalls counts;
  private final LogThrottle warnings = new LogThrottle(Duration.ofMinutes(1));

  ObservingLocker(
      LockManager lockManager, LockSpec spec, TargetMethod target, ObservedCalls counts) {
    this.lockManager = lockManager;
    this.spec = spec;
    this.target = target;
    this.counts = counts;
  }

  @Override
  public CompletableFuture<?> acquire(List<String> keys, LockWait wait) {
    try {
      for (String key : keys) {
        lockManager.observe(spec, key, wait, counts);
      }
    } catch (LockRefusedException refusal) {
      counts.wouldFail.increment();
      warnings.log(
          Log::warn,
          () ->
              "If enforced, a call would fail. "
                  + BoundRule.describeNestingRefusal(spec, target, refusal));
    }
    return FutureWaits.DONE;
  }
}
