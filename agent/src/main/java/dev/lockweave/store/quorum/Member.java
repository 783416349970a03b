package dev.lockweave.store.quorum;

import dev.lockweave.store.LockStore;
import dev.lockweave.store.StoreException;
import dev.lockweave.store.StoreReply;
import dev.lockweave.store.StoreSettings;
import dev.lockweave.store.redis.RedisStore;
import dev.lockweave.store.redis.Run;
import java.util.Collections;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** One server of a quorum. */
final class Member {
  final RedisStore store;

  Member(String url, StoreSettings all) {
    store =
        new RedisStore(
            new StoreSettings(
                StoreSettings.Kind.REDIS,
                Collections.singletonList(url),
                all.redisson,
                all.username,
                all.password,
                all.timeout,
                all.replicas,
                null,
                all.folder));
  }

  /** A store that is still connecting would keep the request, with no time-out. */
  CompletableFuture<StoreReply> ask(Function<LockStore, CompletableFuture<StoreReply>> request) {
    if (store.warmedUp().isDone()) {
      return request.apply(store);
    }
    CompletableFuture<StoreReply> unsent = new CompletableFuture<>();
    unsent.completeExceptionally(new StoreException("A server has yet to answer at all"));
    return unsent;
  }

  Run run() {
    return store.run();
  }
}
