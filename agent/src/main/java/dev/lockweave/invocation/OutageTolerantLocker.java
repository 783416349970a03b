package dev.lockweave.invocation;

import dev.lockweave.host.Log;
import dev.lockweave.host.LogThrottle;
import dev.lockweave.lock.FutureWaits;
import dev.lockweave.lock.LockSpec;
import dev.lockweave.lock.LockWait;
import dev.lockweave.metrics.LockMetrics;
import dev.lockweave.rules.OnOutage;
import dev.lockweave.rules.Rule;
import dev.lockweave.store.StoreException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** For an {@code on-outage} other than {@code fail}: lets the call go on without the store. */
final class OutageTolerantLocker implements Locker {
  private final Locker store;
  private final Rule rule;
  private final LockSpec spec;
  private final LockMetrics metrics;
  private final LogThrottle warnings = new LogThrottle(Duration.ofMinutes(1));

  OutageTolerantLocker(Locker store, Rule rule, LockSpec spec, LockMetrics metrics) {
    this.store = store;
    this.rule = rule;
    this.spec = spec;
    this.metrics = metrics;
  }

  @Override
  public CompletableFuture<?> acquire(List<String> keys, LockWait wait) {
    return store
        .acquire(keys, wait)
        .exceptionally(
            failure -> {
              if (!(FutureWaits.unwrap(failure) instanceof StoreException)) {
                throw new CompletionException(FutureWaits.unwrap(failure));
              }
              // Some of the call's keys cannot be renewed in an outage, and would only be reported
              // lost.
              wait.giveBack(lock -> lock.spec().equals(spec));
              report();
              return null;
            });
  }

  private void report() {
    boolean local = rule.onOutage == OnOutage.LOCAL;
    metrics.count(local ? LockMetrics.Outcome.LOCAL : LockMetrics.Outcome.UNLOCKED);
    warnings.log(
        Log::warn,
        () ->
            "Rule '"
                + rule.name
                + "' lets calls run "
                + (local ? "under a lock in this JVM only" : "without a lock")
                + ", as its on-outage says.");
  }
}
