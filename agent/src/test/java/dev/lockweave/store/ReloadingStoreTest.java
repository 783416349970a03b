package dev.lockweave.store;

import static dev.lockweave.store.Claims.eventually;
import static dev.lockweave.store.Claims.exclusive;
import static dev.lockweave.store.Claims.key;
import static dev.lockweave.store.Claims.take;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.RedisServer;
import dev.lockweave.rules.RulesFile;
import dev.lockweave.store.local.LocalStore;
import dev.lockweave.store.redis.RedisStore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ReloadingStoreTest {
  @AutoClose private final RedisServer redis = RedisServer.start();
  private final AtomicInteger reloads = new AtomicInteger();

  @Test
  void aStoreThatNeverCameUpIsReplacedOnceAfterAFullHeap() {
    redis.freeze();
    try (ReloadingStore store = reloading(redisStore())) {
      checkOften(store);
      assertThat(reloads).hasValue(0);

      store.heapWitness.clear();
      checkOften(store);
      redis.thaw();

      assertThat(reloads).hasValue(1);
      eventually().until(() -> store.warmedUp().isDone());
      take(store, exclusive(key()));
    }
    // The replaced store is closed in the background, and other tests count the stores' threads.
    eventually()
        .until(
            () ->
                Thread.getAllStackTraces().keySet().stream()
                    .noneMatch(thread -> thread.getName().equals("lockweave-close")));
  }

  @Test
  void aStoreThatHasGrantedALockIsKeptWhileItIsDown() {
    try (ReloadingStore store = reloading(redisStore())) {
      take(store, exclusive(key()));
      redis.kill();
      eventually().until(() -> !store.health().isUp());

      store.heapWitness.clear();
      checkOften(store);

      assertThat(reloads).hasValue(0);
    }
  }

  @Test
  void theLocalStoreIsKept() {
    try (ReloadingStore store = reloading(new LocalStore())) {
      store.heapWitness.clear();
      checkOften(store);

      assertThat(reloads).hasValue(0);
    }
  }

  private LockStore redisStore() {
    return new RedisStore(
        RulesFile.parse("store: {timeout: 30s, url: '" + redis.url() + "'}").store);
  }

  private ReloadingStore reloading(LockStore first) {
    return new ReloadingStore(
        first,
        () -> {
          reloads.incrementAndGet();
          return new LocalStore();
        });
  }

  private static void checkOften(ReloadingStore store) {
    for (int i = 0; i < 3 * ReloadingStore.CHECKS_BEFORE_RELOAD; i++) {
      store.reloadIfStuck();
    }
  }
}
