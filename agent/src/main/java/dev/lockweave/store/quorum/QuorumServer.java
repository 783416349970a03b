package dev.lockweave.store.quorum;

import dev.lockweave.store.LockStore;
import dev.lockweave.store.StoreException;
import dev.lockweave.store.StoreReply;
import dev.lockweave.store.StoreSettings;
import dev.lockweave.store.redis.RedisStore;
import dev.lockweave.store.redis.ServerProcess;
import java.util.Collections;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** One server of a quorum. */
final class QuorumServer {
  final RedisStore store;

  QuorumServer(String url, StoreSettings all) {
    store =
        new RedisStore(
            new StoreSettings(
                StoreSettings.StoreKind.REDIS,
                Collections.singletonList(url),
                all.redisson,
                all.username,
                all.password,
                all.passwordFile,
                all.timeout,
                all.replicas,
                null,
                all.folder));
  }

  /**
   * Fails at once while the store warms up, as the store would hold the request with no time-out.
   */
  CompletableFuture<StoreReply> ask(Function<LockStore, CompletableFuture<StoreReply>> request) {
    if (store.warmedUp().isDone()) {
      return request.apply(store);
    }
    CompletableFuture<StoreReply> unsent = new CompletableFuture<>();
    unsent.completeExceptionally(new StoreException("A server is still being connected to"));
    return unsent;
  }

  ServerProcess process() {
    return store.process();
  }
}
