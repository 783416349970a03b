package dev.lockweave.store.redis;

import static dev.lockweave.store.Claims.claim;
import static dev.lockweave.store.Claims.eventually;
import static dev.lockweave.store.Claims.exclusive;
import static dev.lockweave.store.Claims.free;
import static dev.lockweave.store.Claims.key;
import static dev.lockweave.store.Claims.status;
import static dev.lockweave.store.Claims.take;
import static dev.lockweave.store.Claims.wakeUps;
import static dev.lockweave.store.LockType.FAIR;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.RedisServer;
import dev.lockweave.store.AllTypesContract;
import dev.lockweave.store.Claim;
import dev.lockweave.store.LockStore;
import dev.lockweave.store.StoreReply;
import java.util.concurrent.atomic.AtomicInteger;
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

  @Test
  void aFairReleaseWakesThisNodesFirstWaiterBeforeRedisHasAnswered() {
    Claim holder = take(here, claim(FAIR, key()));
    AtomicInteger first = wakeUps(here, refusedFairClaim(holder.key));
    AtomicInteger second = wakeUps(here, refusedFairClaim(holder.key));

    redis.freeze();
    try {
      here.release(holder, false);
      eventually().until(() -> first.get() > 0);
    } finally {
      redis.thaw();
    }

    assertThat(second).hasValue(0);
  }

  @Test
  void aNewFairWatchWakesItsWaiterOnlyIfTheTurnIsAlreadyItsOwn() {
    Claim holder = take(there, claim(FAIR, key()));
    Claim first = refusedFairClaim(holder.key);
    Claim second = refusedFairClaim(holder.key);
    AtomicInteger turnsHeard = wakeUps(here, first);
    free(there, holder);
    eventually().until(() -> turnsHeard.get() > 0);

    AtomicInteger wakeUpsOfSecond = new AtomicInteger();
    here.watch(second, wakeUpsOfSecond::incrementAndGet);
    // Watches begin in order, and this waits for the wake-up of the later one.
    wakeUps(here, first);

    assertThat(wakeUpsOfSecond).hasValue(0);
  }

  private Claim refusedFairClaim(String key) {
    Claim waiter = claim(FAIR, key);
    assertThat(status(here.acquire(waiter))).isEqualTo(StoreReply.Status.BUSY);
    return waiter;
  }
}
