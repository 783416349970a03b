package dev.lockweave.lock;

import dev.lockweave.metrics.LockMetrics;
import dev.lockweave.store.ClaimTerms;
import dev.lockweave.store.LockStore;
import dev.lockweave.store.LockType;
import dev.lockweave.store.NodeIdentity;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One node's locks on a store that other test nodes share. */
final class TestNode implements AutoCloseable {
  static final long FOREVER = Duration.ofDays(1).toNanos();

  final TappedStore store;
  final LeaseRenewer keeper = new LeaseRenewer(Duration.ofSeconds(30));
  final LockManager locks;

  TestNode(LockStore shared, String name) {
    store = new TappedStore(shared);
    locks =
        new LockManager(
            store, keeper, CompletableFuture.completedFuture(new NodeIdentity(name, name, "1")));
  }

  TestNode warm() {
    store.warmUp.complete(null);
    return this;
  }

  static LockSpec demand(LockType type) {
    return demand(type, 60_000, true);
  }

  static LockSpec demand(LockType type, long leaseMillis, boolean renewed) {
    long window = type.hasWindow() ? 600_000 : 0;
    return new LockSpec(
        "rule", new ClaimTerms(type, leaseMillis, renewed, 3, window), new LockMetrics(), false);
  }

  /** An attempt by this thread, through the one place of the one method. */
  Attempt attempt(LockSpec demand, long waitNanos, String... keys) {
    return locks.attempt(
        demand,
        List.of(keys),
        LockOwner.current(),
        new InterceptionPoint("method", TestNode.class),
        waitNanos);
  }

  HeldLock take(LockSpec demand, String key) {
    return attempt(demand, 0, key).await().get(0);
  }

  /** An attempt that has begun on a thread of its own, so that it re-enters nothing. */
  CompletableFuture<List<HeldLock>> elsewhere(LockSpec demand, long waitNanos, String... keys) {
    return CompletableFuture.supplyAsync(
            () -> attempt(demand, waitNanos, keys).start(),
            task -> new Thread(task, "elsewhere").start())
        .join();
  }

  @Override
  public void close() {
    keeper.close();
  }
}
