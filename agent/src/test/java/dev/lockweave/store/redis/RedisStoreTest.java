package dev.lockweave.store.redis;

import static dev.lockweave.store.Claims.exclusive;
import static dev.lockweave.store.Claims.key;
import static dev.lockweave.store.Claims.take;
import static dev.lockweave.store.Claims.wakeUps;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.RedisServer;
import dev.lockweave.store.AllTypesContract;
import dev.lockweave.store.Claim;
import dev.lockweave.store.LockStore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RedisStoreTest extends AllTypesContract {
  @AutoClose private final RedisServer redis = server();

  RedisServer server() {
    return RedisServer.start();
  }

  @Override
  protected LockStore open() {
    return RedisStores.patient(redis.url());
  }

  @AfterEach
  void everyKeyExpires() {
    assertThat(redis.jedis().keys("*")).noneMatch(key -> redis.jedis().pttl(key) == -1);
  }

  @Test
  void aReleaseIsAwaitedOnlyIfAnotherClientWaits() {
    Claim claim = exclusive(key());
    wakeUps(here, exclusive(claim.key));
    assertThat(here.release(take(here, claim), false).join().waiting).isZero();

    wakeUps(there, exclusive(claim.key));
    assertThat(here.release(take(here, claim), false).join().waiting).isOne();
  }
}
