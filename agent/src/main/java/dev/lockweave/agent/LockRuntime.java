package dev.lockweave.agent;

import dev.lockweave.host.AdaptiveYield;
import dev.lockweave.invocation.LockedMethodFactory;
import dev.lockweave.lock.LockManager;
import dev.lockweave.lock.LockTimer;
import dev.lockweave.monitoring.NodeMonitor;
import dev.lockweave.monitoring.NodeSnapshot;
import dev.lockweave.rules.Settings;
import dev.lockweave.store.LockStore;
import dev.lockweave.store.NodeIdentity;
import dev.lockweave.store.ReloadingStore;
import dev.lockweave.store.local.LocalStore;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** The store and the threads that serve it: everything that a reload leaves as it is. */
final class LockRuntime implements AutoCloseable {
  final LockedMethodFactory methods;
  private final LockTimer timer;
  final LockManager locks;
  private final CompletableFuture<NodeIdentity> node = NodeIdentifier.identify();
  private final ReloadingStore store;
  private final LockStore localStore = new LocalStore();

  LockRuntime(Settings settings) {
    store =
        new ReloadingStore(
            StoreFactory.open(settings.store), () -> StoreClassLoader.open(settings.store));
    timer = new LockTimer();
    timer.every(ReloadingStore.CHECK_INTERVAL, store::reloadIfStuck);
    timer.every(AdaptiveYield.INTERVAL, () -> AdaptiveYield.reconsider(store.health().isNear()));
    locks = new LockManager(store, settings.store.timeout, timer, node);
    methods =
        new LockedMethodFactory(
            settings, locks, new LockManager(localStore, settings.store.timeout, timer, node));
  }

  NodeMonitor newMonitor(Supplier<NodeSnapshot> snapshots) {
    return new NodeMonitor(store, node, snapshots);
  }

  void drainReleases() {
    locks.drainReleases();
  }

  /** Call this only when no call is running: a lock that is still held would not be renewed. */
  @Override
  public void close() {
    timer.close();
    store.close();
    localStore.close();
  }
}
