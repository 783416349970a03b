package dev.lockweave.hold;

import dev.lockweave.store.LockType;
import dev.lockweave.store.Node;
import dev.lockweave.store.Store;
import dev.lockweave.store.Terms;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One node's locks on a store that other test nodes share. */
final class TestNode implements AutoCloseable {
  static final long FOREVER = Duration.ofDays(1).toNanos();

  final TappedStore store;
  final Keeper keeper = new Keeper(Duration.ofSeconds(30));
  final Locks locks;

  TestNode(Store shared, String name) {
    store = new TappedStore(shared);
    locks = new Locks(store, keeper, CompletableFuture.completedFuture(new Node(name, name, "1")));
  }

  TestNode warm() {
    store.warmUp.complete(null);
    return this;
  }

  static Demand demand(LockType type) {
    return demand(type, 60_000, true);
  }

  static Demand demand(LockType type, long leaseMillis, boolean renewed) {
    long window = type.hasWindow() ? 600_000 : 0;
    return new Demand("rule", new Terms(type, leaseMillis, renewed, 3, window), new Tally(), false);
  }

  /** An attempt by this thread, through the one place of the one method. */
  Attempt attempt(Demand demand, long waitNanos, String... keys) {
    return locks.attempt(
        demand, List.of(keys), Caller.current(), new Passage("method", TestNode.class), waitNanos);
  }

  Hold take(Demand demand, String key) {
    return attempt(demand, 0, key).await().get(0);
  }

  /** An attempt that has begun on a thread of its own, so that it re-enters nothing. */
  CompletableFuture<List<Hold>> elsewhere(Demand demand, long waitNanos, String... keys) {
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
