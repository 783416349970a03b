package dev.lockweave.store.redis;

import static dev.lockweave.store.Claims.eventually;
import static dev.lockweave.store.Claims.exclusive;
import static dev.lockweave.store.Claims.key;
import static dev.lockweave.store.Claims.wakeUps;
import static dev.lockweave.store.Outages.failure;
import static dev.lockweave.store.Outages.takeWhenBack;
import static dev.lockweave.store.Outages.whenBack;
import static dev.lockweave.store.StoreReply.Status.BUSY;
import static dev.lockweave.store.StoreReply.Status.DONE;
import static dev.lockweave.store.redis.RedisStores.open;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.RedisCluster;
import dev.lockweave.harness.RedisSentinels;
import dev.lockweave.harness.RedisServer;
import dev.lockweave.harness.Replication;
import dev.lockweave.store.Claim;
import dev.lockweave.store.Claims;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("all")
class FailoverTest {
  @Test
  void aLockSurvivesTheDeathOfASentinelsMaster() {
    try (var group = RedisSentinels.start(1);
        var store = open("redisson: " + group.redisson())) {
      aLockSurvives(store, key(), () -> group.master().kill());
    }
  }

  @Test
  void aLockSurvivesASentinelsMasterFreezing() {
    try (var group = RedisSentinels.start(1);
        var store = open("redisson: " + group.redisson())) {
      aLockSurvives(store, key(), () -> group.master().freeze());
    }
  }

  @Test
  void aMasterWhoseReplicaWasPromotedGrantsNoMoreWhileOneWhoseReplicaDiedGoesOn() {
    try (var master = RedisServer.start();
        var replica = Replication.replicaOf(master);
        var sentinel = sentinelOf(master);
        var store = open(through(sentinel, ""))) {
      takeWhenBack(store);
      // With the Sentinel frozen, the news of the promotion is as late as it can be.
      sentinel.freeze();

      replica.jedis().replicaofNoOne();

      for (int i = 0; i < 20; i++) {
        failure(store.acquire(exclusive(key())));
      }
      replica.kill();
      takeWhenBack(store);
    }
  }

  @Test
  void aLockSurvivesAPlannedFailoverInACluster() {
    try (var cluster = RedisCluster.withReplicas();
        var store = open("redisson: " + cluster.redisson())) {
      String key = key();
      RedisServer heir = cluster.nodes().get(cluster.nodes().indexOf(cluster.masterOf(key)) + 3);

      aLockSurvives(
          store,
          key,
          () -> {
            heir.jedis().clusterFailover();
            eventually().until(() -> Replication.isMaster(heir));
          });
    }
  }

  @Test
  void aStrangerAtTheAddressOfAFormerReplicaIsNotTakenForThePromotedOne() {
    try (var master = RedisServer.start();
        var replica = Replication.replicaOf(master, "enable-debug-command yes");
        var sentinel = sentinelOf(master);
        var store = open(through(sentinel, ""))) {
      takeWhenBack(store);
      sentinel.freeze();
      replica.jedis().replicaofNoOne();
      replica.jedis().sendCommand(() -> "DEBUG".getBytes(StandardCharsets.UTF_8), "CHANGE-REPL-ID");

      takeWhenBack(store);
    }
  }

  @Test
  void aLockSurvivesTheDeathOfAClustersMasterAndOtherShardsGoOn() {
    try (var cluster = RedisCluster.withReplicas();
        var store = open("redisson: " + cluster.redisson())) {
      String key = key();
      RedisServer master = cluster.masterOf(key);
      String elsewhere =
          Stream.generate(Claims::key).filter(k -> cluster.masterOf(k) != master).findFirst().get();

      aLockSurvives(
          store,
          key,
          () -> {
            master.kill();
            takeWhenBack(store, () -> exclusive(elsewhere));
          });
    }
  }

  @Test
  void aStoreThatStartsBeforeItsSentinelsFindsThemLaterAndLogsIn() {
    try (var master = RedisServer.start("user agent on >master-secret ~* &* +@all");
        var sentinel = sentinelOf(master)) {
      sentinel.kill();
      try (var store = open(through(sentinel, "username: agent, password: master-secret"))) {
        assertThat(failure(store.acquire(exclusive(key())))).contains("unavailable");

        sentinel.restart();

        assertThat(master.jedis().exists(takeWhenBack(store).key)).isTrue();
        assertThat(master.jedis().clientList()).contains("user=agent");
      }
    }
  }

  private static RedisServer sentinelOf(RedisServer master) {
    return RedisServer.sentinel("sentinel monitor m 127.0.0.1 " + master.port() + " 1");
  }

  private static String through(RedisServer sentinel, String more) {
    String servers = "{masterName: m, checkSentinelsList: false, sentinelAddresses: ['%s'], %s}";
    return "redisson: {sentinelServersConfig: " + servers.formatted(sentinel.url(), more) + "}";
  }

  private static void aLockSurvives(RedisStore store, String key, Runnable fault) {
    Claim held = takeWhenBack(store, () -> exclusive(key));
    AtomicInteger wakeUps = wakeUps(store, exclusive(key));
    var doubts = new AtomicInteger();
    store.onPossibleLoss(doubts::incrementAndGet);

    fault.run();

    assertThat(whenBack(() -> store.renew(held, held.holderText)).status).isEqualTo(DONE);
    assertThat(whenBack(() -> store.acquire(exclusive(key))).status).isEqualTo(BUSY);
    assertThat(doubts).hasPositiveValue();
    eventually().until(() -> wakeUps.get() > 0 && store.health().isUp());
    int before = wakeUps.get();
    store.release(held, false);
    eventually().until(() -> wakeUps.get() > before);
    takeWhenBack(store, () -> exclusive(key));
  }
}
