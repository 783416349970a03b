package dev.lockweave.lock;

import dev.lockweave.store.HolderInfo;
import dev.lockweave.store.LockStore;
import dev.lockweave.store.NodeIdentity;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** The services that all acquisitions and leases in one store share. */
final class LockContext {
  final LockStore store;
  final LockTimer timer;
  final LeaseRenewer renewer;
  final PendingReleases pendingReleases = new PendingReleases();

  /** Completes once this node knows its name and has tried to connect to the store. */
  final CompletableFuture<?> ready;

  /**
   * How long a thread waits for the store's reply. The store times its requests out well before
   * this, so the limit matters only if the store's own thread has died or lost a request.
   */
  final long replyLimitNanos;

  private final CompletableFuture<NodeIdentity> node;

  LockContext(
      LockStore store,
      Duration storeTimeout,
      LockTimer timer,
      CompletableFuture<NodeIdentity> node) {
    this.store = store;
    this.timer = timer;
    this.node = node;
    this.renewer = new LeaseRenewer(timer);
    this.ready = CompletableFuture.allOf(node, store.warmedUp());
    this.replyLimitNanos = storeTimeout.plusMillis(2 * LockStore.POLL_MILLIS).toNanos();
  }

  /** The text by which the store names a holder. It is never the same twice. */
  String holderText(LockSpec spec, String threadName) {
    return HolderInfo.text(node.join(), spec.name, threadName);
  }
}
