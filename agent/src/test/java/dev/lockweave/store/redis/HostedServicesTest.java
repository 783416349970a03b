package dev.lockweave.store.redis;

import static dev.lockweave.store.Claims.claim;
import static dev.lockweave.store.Claims.eventually;
import static dev.lockweave.store.Claims.exclusive;
import static dev.lockweave.store.Claims.free;
import static dev.lockweave.store.Claims.key;
import static dev.lockweave.store.Claims.renew;
import static dev.lockweave.store.Claims.status;
import static dev.lockweave.store.Claims.take;
import static dev.lockweave.store.LockType.READ;
import static dev.lockweave.store.LockType.WRITE;
import static dev.lockweave.store.Outages.failure;
import static dev.lockweave.store.Outages.whenBack;
import static dev.lockweave.store.StoreReply.Status.BUSY;
import static dev.lockweave.store.StoreReply.Status.DONE;
import static dev.lockweave.store.StoreReply.Status.EVICTED;
import static dev.lockweave.store.redis.RedisStores.open;
import static dev.lockweave.store.redis.RedisStores.patient;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.RedisProxy;
import dev.lockweave.harness.RedisProxy.Limit;
import dev.lockweave.harness.RedisServer;
import dev.lockweave.harness.Replication;
import dev.lockweave.store.Claim;
import dev.lockweave.store.Claims;
import dev.lockweave.store.LockType;
import dev.lockweave.store.LogLines;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Proxies and hosted services, as {@link RedisProxy} plays them. */
class HostedServicesTest {
  @RegisterExtension private final LogLines log = new LogLines();
  @AutoClose private final RedisServer redis = RedisServer.start();

  /** Many keys are asked for at once, so that a store that merges them would do so. */
  static List<Claim> noHeldKeyIsGrantedAgain(RedisStore holder, RedisStore rival) {
    var claims = new ArrayList<>(Stream.generate(() -> exclusive(key())).limit(100).toList());
    assertThat(claims.stream().map(holder::acquire).toList())
        .map(Claims::status)
        .containsOnly(DONE);
    Collections.reverse(claims);
    assertThat(claims.stream().map(held -> rival.acquire(exclusive(held.key))).toList())
        .map(Claims::status)
        .containsOnly(BUSY);
    return claims;
  }

  @Test
  void behindAShardingProxyNoKeyIsGrantedTwiceEvenIfAShardRestartsUnseen() {
    try (var second = RedisServer.start();
        var proxy = RedisProxy.sharding(List.of(redis, second));
        var holder = patient(proxy.url());
        var rival = patient(proxy.url())) {
      List<Claim> held = noHeldKeyIsGrantedAgain(holder, rival);
      assertThat(rival.admin().describe().get(0)).contains("may shard keys");
      int shard = 1 - proxy.shardOf(RedisServer.RECOVERY_RECORD);

      List.of(redis, second).get(shard).restart();

      for (Claim claim : held) {
        assertThat(whenBack(() -> rival.acquire(exclusive(claim.key))).status).isEqualTo(BUSY);
        assertThat(whenBack(() -> holder.renew(claim, claim.holderText)).status).isEqualTo(DONE);
      }
    }
  }

  @Test
  @Tag("all")
  void aShardingProxyIsFoundOutWithoutInfo() {
    try (var second = RedisServer.start();
        var proxy = RedisProxy.sharding(List.of(redis, second), Limit.NO_INFO);
        var holder = patient(proxy.url());
        var rival = patient(proxy.url())) {
      noHeldKeyIsGrantedAgain(holder, rival);
    }
  }

  @Test
  void aServiceThatRefusesScriptsAcrossSlotsOrWithoutKeysWorks() {
    for (Limit limit : List.of(Limit.NO_CROSS_SLOT_SCRIPTS, Limit.NO_KEYLESS_SCRIPTS)) {
      try (var service = RedisProxy.to(redis, limit);
          var holder = patient(service.url());
          var rival = patient(service.url())) {
        noHeldKeyIsGrantedAgain(holder, rival).forEach(claim -> free(holder, claim));
        assertThat(rival.admin().describe().get(0)).contains("its own script call");
        assertThat(log.all()).isEmpty();
      }
    }
  }

  @Test
  void withoutWaitTheDefaultWorksAndAFixedNumberOfReplicasNamesTheRemedy() {
    try (var replica = Replication.replicaOf(redis);
        var service = RedisProxy.to(redis, Limit.NO_WAIT);
        var auto = patient(service.url());
        var fixed = open("url: " + service.url(), "replicas: 1", RedisStores.PATIENT)) {
      Claim held = take(auto, exclusive(key()));
      eventually().until(() -> replica.jedis().exists(held.key));
      assertThat(auto.admin().describe()).anyMatch(line -> line.contains("refuses WAIT"));
      assertThat(failure(fixed.acquire(exclusive(key())))).contains("Set store.replicas to auto");
    }
  }

  @Test
  @Tag("all")
  void withoutInfoLocksAreStillPutBackAfterAnEmptyRestart() {
    try (var server = RedisServer.start("rename-command INFO ''");
        var store = patient(server.url())) {
      Claim held = take(store, exclusive(key()));
      assertThat(store.admin().describe()).anyMatch(line -> line.contains("refuses INFO"));

      server.restart();

      assertThat(whenBack(() -> store.renew(held, held.holderText)).status).isEqualTo(DONE);
      assertThat(failure(store.acquire(exclusive(key())))).contains("grants no lock yet");
    }
  }

  @Test
  void everyTypeWorksWhereScriptsMustDeclareTheirKeysAndMayNotCallInfo() {
    try (var service = RedisProxy.to(redis, Limit.NO_UNDECLARED_KEYS, Limit.NO_INFO_IN_SCRIPTS);
        var store = patient(service.url())) {
      for (LockType type : LockType.values()) {
        Claim claim = take(store, claim(type, key()));
        assertThat(renew(store, claim)).isEqualTo(DONE);
        free(store, claim);
        take(store, claim);
        assertThat(store.admin().evict(store.admin().locks(List.of(claim.key)).get(0))).isTrue();
        assertThat(renew(store, claim)).as("%s", type).isEqualTo(EVICTED);
      }
      Claim first = take(store, claim(READ, key()));
      Claim second = take(store, claim(READ, first.key));
      Claim writer = claim(WRITE, first.key);
      free(store, first);
      assertThat(status(store.acquire(writer))).isEqualTo(BUSY);
      free(store, second);
      take(store, writer);
      assertThat(store.process().id).hasSize(40);
      assertThat(log.all()).isEmpty();
    }
  }

  @Test
  void aSingleServerIsDescribedWithItsVersionAndReplicas() {
    try (var replica = Replication.replicaOf(redis);
        var store = patient(redis.url())) {
      assertThat(replica.jedis().exists(take(store, exclusive(key())).key)).isTrue();
      assertThat(String.join("\n", store.admin().describe()))
          .containsPattern("runs (Redis|Valkey) \\d+\\.\\d+\\.\\d+, as a single master")
          .contains("1 connected replica(s)", "holders put their locks back")
          .doesNotContain("refuses", "no subscription");
    }
  }

  @Test
  void aServerOlderThanRedis4IsNamedAsTooOld() {
    assertThat(new ServerInfo("redis_version:3.2.12\r\nrole:master\r\n").whyUnusable())
        .hasValue("Redis 3.2.12 is too old. The agent needs Redis 4 or later");
    assertThat(new ServerInfo("redis_version:4.0.14\r\nrole:master\r\n").whyUnusable()).isEmpty();
    assertThat(new ServerInfo("redis_version:10.0.0\r\nrole:master\r\n").whyUnusable()).isEmpty();
  }
}
