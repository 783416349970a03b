package dev.lockweave.store.redis;

import static dev.lockweave.store.Claims.claim;
import static dev.lockweave.store.Claims.exclusive;
import static dev.lockweave.store.Claims.key;
import static dev.lockweave.store.Claims.millisSince;
import static dev.lockweave.store.Claims.renew;
import static dev.lockweave.store.Claims.status;
import static dev.lockweave.store.Claims.take;
import static dev.lockweave.store.Outages.failure;
import static dev.lockweave.store.Outages.takeWhenBack;
import static dev.lockweave.store.Outages.whenBack;
import static dev.lockweave.store.StoreReply.Status.BUSY;
import static dev.lockweave.store.StoreReply.Status.DONE;
import static dev.lockweave.store.StoreReply.Status.EVICTED;
import static dev.lockweave.store.StoreReply.Status.LOST;
import static dev.lockweave.store.redis.RedisStores.open;
import static dev.lockweave.store.redis.RedisStores.patient;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.FaultProxy;
import dev.lockweave.harness.RedisCluster;
import dev.lockweave.harness.RedisServer;
import dev.lockweave.store.Claim;
import dev.lockweave.store.LockType;
import dev.lockweave.store.LogLines;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RestartTest {
  @RegisterExtension private final LogLines log = new LogLines();

  @Test
  void afterAnEmptyRestartHoldersPutTheirLocksBackBeforeAnyIsGranted() {
    try (var redis = RedisServer.start();
        var proxy = FaultProxy.to(redis.port());
        var holder = patient(redis.url());
        var rival = patient(redis.url());
        var cutOff = patient(proxy.url())) {
      var held = Stream.of(LockType.values()).map(t -> take(holder, claim(t, key()))).toList();
      Claim evicted = take(holder, exclusive(key()));
      rival.admin().evict(rival.admin().locks(List.of(evicted.key)).get(0));
      assertThat(renew(holder, evicted)).isEqualTo(EVICTED);
      Claim released = take(holder, exclusive(key()));
      Claim late = take(cutOff, exclusive(key()));
      String firstRun = rival.process().id;
      proxy.refuse();
      redis.kill();
      failure(holder.release(released, false));
      long killed = System.nanoTime();

      redis.restart();

      takeWhenBack(rival);
      assertThat(millisSince(killed)).isGreaterThanOrEqualTo(RedisServerState.GRACE_MILLIS);
      assertThat(rival.process().id).isNotEqualTo(firstRun);
      assertThat(rival.process().ageMillis()).isBetween(1000L, 3_600_000L);
      assertThat(log.with("has restarted")).hasSize(2);
      for (Claim claim : held) {
        assertThat(renew(holder, claim)).isEqualTo(DONE);
        assertThat(status(rival.acquire(exclusive(claim.key)))).isEqualTo(BUSY);
      }
      assertThat(redis.jedis().exists(evicted.key, released.key)).isZero();

      proxy.heal();
      assertThat(whenBack(() -> cutOff.renew(late, late.holderText)).status).isEqualTo(LOST);
    }
  }

  @Test
  @Tag("all")
  void aRestartIsSurvivedWhereTheTimeOutIsOnlyAFewRoundTrips() {
    try (var redis = RedisServer.start();
        var proxy = FaultProxy.to(redis.port());
        var store = open("url: " + proxy.url(), "timeout: 500ms")) {
      takeWhenBack(store);
      proxy.delay(Duration.ofMillis(100));

      redis.restart();

      takeWhenBack(store);
    }
  }

  @Test
  @Tag("all")
  void aLockIsPutBackOnAClusterNodeToo() {
    try (var cluster = RedisCluster.start();
        var store = open("redisson: " + cluster.redisson())) {
      Claim held = takeWhenBack(store);

      cluster.masterOf(held.key).restart();

      assertThat(whenBack(() -> store.renew(held, held.holderText)).status).isEqualTo(DONE);
    }
  }
}
