package dev.lockweave.agent;

import dev.lockweave.call.Sites;
import dev.lockweave.hold.Keeper;
import dev.lockweave.hold.Locks;
import dev.lockweave.hold.Yielding;
import dev.lockweave.report.Reading;
import dev.lockweave.report.Reporter;
import dev.lockweave.rules.Settings;
import dev.lockweave.store.Node;
import dev.lockweave.store.Store;
import dev.lockweave.store.local.LocalStore;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** The store and the threads that serve it: everything that a reload leaves as it is. */
final class Locking implements AutoCloseable {
  final Sites sites;
  final Keeper keeper;
  final Locks locks;
  private final CompletableFuture<Node> node = ThisNode.identify();
  private final Store store;
  private final Store localStore = new LocalStore();

  Locking(Settings settings) {
    store = Stores.open(settings.store);
    keeper = new Keeper(settings.watchdog);
    keeper.every(Yielding.REVIEW, () -> Yielding.review(store.health().isNear()));
    locks = new Locks(store, keeper, node);
    sites = new Sites(settings, locks, new Locks(localStore, keeper, node));
  }

  Reporter reporter(Supplier<Reading> readings) {
    return new Reporter(store, node, readings);
  }

  /** Only once the sites are idle: a lock that is still held would no longer be renewed. */
  @Override
  public void close() {
    keeper.close();
    store.close();
    localStore.close();
  }
}
