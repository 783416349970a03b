package dev.lockweave.agent;

import dev.lockweave.call.Sites;
import dev.lockweave.hold.Keeper;
import dev.lockweave.hold.Locks;
import dev.lockweave.rules.Settings;
import dev.lockweave.store.Node;
import dev.lockweave.store.Store;
import dev.lockweave.store.local.LocalStore;
import java.util.concurrent.CompletableFuture;

/** The store and the threads that serve it: everything that a reload leaves as it is. */
final class Locking implements AutoCloseable {
  final Sites sites;
  final Keeper keeper;
  private final Store store;
  private final Store localStore = new LocalStore();

  Locking(Settings settings) {
    CompletableFuture<Node> node = ThisNode.identify();
    store = Stores.open(settings.store);
    keeper = new Keeper(settings.watchdog);
    sites =
        new Sites(settings, new Locks(store, keeper, node), new Locks(localStore, keeper, node));
  }

  /** Only once the sites are idle: a lock that is still held would no longer be renewed. */
  @Override
  public void close() {
    keeper.close();
    store.close();
    localStore.close();
  }
}
