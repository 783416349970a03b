package dev.lockweave.agent;

import dev.lockweave.invocation.LockedMethodFactory;
import dev.lockweave.lock.AdaptiveYield;
import dev.lockweave.lock.LeaseRenewer;
import dev.lockweave.lock.LockManager;
import dev.lockweave.monitoring.NodeMonitor;
import dev.lockweave.monitoring.NodeSnapshot;
import dev.lockweave.rules.Settings;
import dev.lockweave.store.LockStore;
import dev.lockweave.store.NodeIdentity;
import dev.lockweave.store.local.LocalStore;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** The store and the threads that serve it: everything that a reload leaves as it is. */
final class LockRuntime implements AutoCloseable {
  final LockedMethodFactory sites;
  final LeaseRenewer keeper;
  final LockManager locks;
  private final CompletableFuture<NodeIdentity> node = NodeIdentifier.identify();
  private final LockStore store;
  private final LockStore localStore = new LocalStore();

  LockRuntime(Settings settings) {
    store = StoreFactory.open(settings.store);
    keeper = new LeaseRenewer(settings.watchdog);
    keeper.every(AdaptiveYield.REVIEW, () -> AdaptiveYield.review(store.health().isNear()));
    locks = new LockManager(store, keeper, node);
    sites = new LockedMethodFactory(settings, locks, new LockManager(localStore, keeper, node));
  }

  NodeMonitor reporter(Supplier<NodeSnapshot> readings) {
    return new NodeMonitor(store, node, readings);
  }

  /** Only once the sites are idle: a lock that is still held would no longer be renewed. */
  @Override
  public void close() {
    keeper.close();
    store.close();
    localStore.close();
  }
}
