package dev.lockweave.store.redis;

import static dev.lockweave.store.Claims.LONG;
import static dev.lockweave.store.Claims.claim;
import static dev.lockweave.store.Claims.eventually;
import static dev.lockweave.store.Claims.exclusive;
import static dev.lockweave.store.Claims.free;
import static dev.lockweave.store.Claims.key;
import static dev.lockweave.store.Claims.renew;
import static dev.lockweave.store.Claims.take;
import static dev.lockweave.store.Claims.wakeUps;
import static dev.lockweave.store.LockType.DEDUPE;
import static dev.lockweave.store.LockType.ONCE;
import static dev.lockweave.store.Outages.failure;
import static dev.lockweave.store.Outages.takeWhenBack;
import static dev.lockweave.store.Outages.whenBack;
import static dev.lockweave.store.StoreReply.Status.BUSY;
import static dev.lockweave.store.StoreReply.Status.DONE;
import static dev.lockweave.store.StoreReply.Status.LOST;
import static dev.lockweave.store.redis.RedisStores.open;
import static dev.lockweave.store.redis.RedisStores.patient;
import static dev.lockweave.store.redis.RedisStores.settings;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.FaultProxy;
import dev.lockweave.harness.RedisServer;
import dev.lockweave.harness.Replication;
import dev.lockweave.store.Claim;
import dev.lockweave.store.Claims;
import dev.lockweave.store.LockType;
import dev.lockweave.store.LogLines;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** No second holder after a restart or a failover, whenever each node started. */
class GracePeriodTest {
  @RegisterExtension private final LogLines log = new LogLines();
  @AutoClose private final RedisServer redis = RedisServer.start();

  @Test
  void aNodeThatReachesTheRestartedServerFirstWaitsForLocksAndWindowsToBePutBack() {
    try (var proxy = FaultProxy.to(redis.port());
        var holder = patient(proxy.url())) {
      Claim held = take(holder, exclusive(key()));
      Claim once = take(holder, claim(ONCE, key()));
      Claim dedupe = take(holder, claim(DEDUPE, key()));
      Claim failed = take(holder, claim(DEDUPE, key()));
      Claim evicted = take(holder, claim(ONCE, key()));
      holder.release(once, true).join();
      holder.release(evicted, true).join();
      free(holder, failed);
      evictAndWaitUntilHeard(holder, evicted);
      proxy.refuse();
      failure(holder.release(dedupe, true));
      redis.restart();

      try (var newcomer = new RedisStore(settings("url: " + redis.url(), RedisStores.PATIENT))) {
        var taken =
            Stream.of(held, once, dedupe)
                .map(c -> newcomer.acquire(claim(c.terms, c.key)))
                .toList();
        var free =
            Stream.of(failed, evicted).map(c -> newcomer.acquire(claim(c.terms, c.key))).toList();
        eventually().until(() -> redis.jedis().exists(RedisServer.RECOVERY_RECORD));
        proxy.heal();

        assertThat(taken).map(Claims::status).containsOnly(BUSY);
        assertThat(free).map(Claims::status).containsOnly(DONE);
        assertThat(renew(holder, held)).isEqualTo(DONE);
        assertThat(newcomer.admin().locks(List.of(once.key, dedupe.key)))
            .hasSize(2)
            .allMatch(lock -> !lock.running && lock.ttlMillis > LONG / 2 && lock.ttlMillis < LONG);
      }
    }
  }

  @Test
  void locksOfEveryTypeReplaceTheStaleCopiesInAnOldSnapshot() {
    try (var store = patient(redis.url())) {
      var stale = Stream.of(LockType.values()).map(t -> take(store, claim(t, key()))).toList();
      redis.jedis().save();
      stale.forEach(claim -> free(store, claim));
      var held = stale.stream().map(old -> take(store, claim(old.terms, old.key))).toList();

      redis.restart();

      for (Claim claim : held) {
        assertThat(whenBack(() -> store.renew(claim, claim.holderText)).status).isEqualTo(DONE);
      }
      assertThat(failure(store.acquire(exclusive(key())))).contains("grants no lock yet");
    }
  }

  @Test
  void aLockOfAForeignClientIsNeverReplaced() {
    try (var store = patient(redis.url())) {
      String key = key();
      redis.jedis().hset(key, "a-redisson-client:1", "1");
      redis.jedis().save();
      redis.jedis().del(key);
      Claim held = take(store, exclusive(key));

      redis.restart();

      assertThat(whenBack(() -> store.renew(held, held.holderText)).status).isEqualTo(LOST);
      assertThat(redis.jedis().hkeys(key)).containsOnly("a-redisson-client:1");
    }
  }

  @Test
  void theGracePeriodBeginsOnlyWhenTheServerAcceptsWrites() {
    try (var server = RedisServer.start("min-replicas-to-write 1")) {
      server.jedis().configSet("min-replicas-to-write", "0");
      try (var store = patient(server.skipGracePeriod().url())) {
        Claim held = take(store, exclusive(key()));
        server.restart();
        eventually()
            .until(() -> failure(store.renew(held, held.holderText)).contains("NOREPLICAS"));

        server.jedis().configSet("min-replicas-to-write", "0");

        assertThat(whenBack(() -> store.renew(held, held.holderText)).status).isEqualTo(DONE);
      }
    }
  }

  @Test
  void aFirstReplicaOrAFlushIsNoRestart() {
    try (var store = patient(redis.url())) {
      Claim flushed = take(store, exclusive(key()));
      redis.jedis().flushAll();
      try (var replica = Replication.replicaOf(redis)) {
        take(store, exclusive(key()));
        assertThat(renew(store, flushed)).isEqualTo(LOST);
        eventually().until(() -> replica.jedis().exists(RedisServer.RECOVERY_RECORD));
        assertThat(log.all()).isEmpty();
      }
    }
  }

  @Test
  @Tag("all")
  void aHolderPutsItsLockOnAPromotedReplicaThatLagged() {
    try (var confirming = Replication.replicaOf(redis, "replica-priority 0");
        var slowLink = FaultProxy.to(redis.port());
        var lagging = RedisServer.start("replicaof 127.0.0.1 " + slowLink.port());
        var sentinel =
            RedisServer.sentinel(
                "sentinel monitor m 127.0.0.1 " + redis.port() + " 1",
                "sentinel down-after-milliseconds m 3000")) {
      eventually().until(() -> sentinel.jedis().sentinelReplicas("m").size() == 2);
      String servers =
          "redisson: {sentinelServersConfig: {masterName: m, checkSentinelsList: false, sentinelAddresses: ['%s']}}"
              .formatted(sentinel.url());
      try (var holder = open(servers);
          var rival = open(servers)) {
        Claim earlier = takeWhenBack(rival);
        eventually().until(() -> lagging.jedis().exists(earlier.key));
        slowLink.holdReplies();
        whenBack(() -> rival.release(earlier, false));
        Claim overStaleCopy = takeWhenBack(holder, () -> exclusive(earlier.key));
        Claim missing = takeWhenBack(holder);
        assertThat(confirming.jedis().exists(missing.key)).isTrue();
        redis.kill();
        slowLink.refuse();
        eventually().until(() -> Replication.isMaster(lagging));

        try (var newcomer = open(servers)) {
          for (Claim held : List.of(missing, overStaleCopy)) {
            assertThat(whenBack(() -> rival.acquire(exclusive(held.key))).status).isEqualTo(BUSY);
            assertThat(whenBack(() -> newcomer.acquire(exclusive(held.key))).status)
                .isEqualTo(BUSY);
            assertThat(whenBack(() -> holder.renew(held, held.holderText)).status).isEqualTo(DONE);
          }
        }
      }
    }
  }

  private static void evictAndWaitUntilHeard(RedisStore store, Claim claim) {
    wakeUps(store, claim);
    var heard = new AtomicBoolean();
    store.onPossibleLoss(() -> heard.set(true));
    store.admin().evict(store.admin().locks(List.of(claim.key)).get(0));
    eventually().untilTrue(heard);
  }
}
