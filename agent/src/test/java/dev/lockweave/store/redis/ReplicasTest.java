package dev.lockweave.store.redis;

import static dev.lockweave.store.Claims.eventually;
import static dev.lockweave.store.Claims.exclusive;
import static dev.lockweave.store.Claims.free;
import static dev.lockweave.store.Claims.key;
import static dev.lockweave.store.Claims.take;
import static dev.lockweave.store.Outages.failure;
import static dev.lockweave.store.Outages.takeWhenBack;
import static dev.lockweave.store.Outages.whenBack;
import static dev.lockweave.store.StoreReply.Status.DONE;
import static dev.lockweave.store.redis.RedisStores.open;
import static dev.lockweave.store.redis.RedisStores.patient;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.FaultProxy;
import dev.lockweave.harness.RedisServer;
import dev.lockweave.harness.Replication;
import dev.lockweave.store.Claim;
import dev.lockweave.store.LogLines;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("all")
class ReplicasTest {
  private static final String TIMEOUT = "timeout: 2s";

  @RegisterExtension private final LogLines log = new LogLines();
  @AutoClose private final RedisServer master = RedisServer.start();
  @AutoClose private final RedisServer replica = Replication.replicaOf(master);
  @AutoClose private RedisStore store;

  @Test
  void byDefaultALockIsGrantedOnlyOnceAConnectedReplicaHasIt() {
    store = open("url: " + master.url(), TIMEOUT);
    Claim held = takeWhenBack(store);
    assertThat(replica.jedis().exists(held.key)).isTrue();
    replica.freeze();

    Claim unconfirmed = exclusive(key());
    failure(store.acquire(unconfirmed));

    eventually()
        .until(() -> failure(store.acquire(exclusive(key()))).contains("0 of the 1 needed"));
    failure(store.renew(held, held.holderText));
    eventually().until(() -> !store.health().isUp());
    assertThat(whenBack(() -> store.release(held, false)).status).isEqualTo(DONE);
    eventually().until(() -> !master.jedis().exists(unconfirmed.key));
    replica.thaw();
    takeWhenBack(store);
  }

  @Test
  void byDefaultLosingTheLastReplicaIsAWarningAndANewOneIsNoticed() {
    store = open("url: " + master.url(), TIMEOUT);
    takeWhenBack(store);
    replica.kill();

    takeWhenBack(store);
    assertThat(log.with("has no replica left")).hasSize(1);

    replica.restart();
    master.jedis().configResetStat();
    eventually()
        .until(
            () -> {
              takeWhenBack(store);
              return master.jedis().info("commandstats").contains("cmdstat_wait");
            });
  }

  @Test
  void fewerReplicasThanAskedForIsAnOutageUntilThereAreEnough() {
    store = open("url: " + master.url(), "replicas: 2", TIMEOUT);
    eventually()
        .until(() -> failure(store.acquire(exclusive(key()))).contains("1 of the 2 needed"));

    try (var second = Replication.replicaOf(master)) {
      assertThat(second.jedis().exists(takeWhenBack(store).key)).isTrue();
    }
  }

  @Test
  void withNoReplicasAskedForAFrozenOneDoesNotMatter() {
    String servers = "{masterAddress: '%s', slaveAddresses: ['%s'], readMode: SLAVE}";
    store =
        open(
            "redisson: {masterSlaveServersConfig: "
                + servers.formatted(master.url(), replica.url())
                + "}",
            "replicas: 0",
            RedisStores.PATIENT);
    replica.freeze();

    free(store, take(store, exclusive(key())));
  }

  @Test
  void aDemotedMasterIsDisconnectedSoThatALoadBalancerCanChooseTheNewOne() {
    store = open("url: " + master.url(), TIMEOUT);
    takeWhenBack(store);
    String connection =
        master
                .jedis()
                .clientList()
                .lines()
                .filter(client -> client.contains(" flags=N ") && !client.contains(" cmd=client"))
                .findFirst()
                .orElseThrow()
                .split(" ")[0]
            + " ";

    replica.jedis().replicaofNoOne();
    master.jedis().replicaof("127.0.0.1", replica.port());

    eventually()
        .until(
            () ->
                master
                    .jedis()
                    .clientList()
                    .lines()
                    .noneMatch(client -> client.startsWith(connection)));
  }

  @Test
  void aShortageEndsThoughOthersKeepWritingAndTheReplicaIsFarAway() {
    replica.kill();
    var writing = new AtomicBoolean(true);
    try (var link = FaultProxy.to(master.port());
        var distant = RedisServer.start("replicaof 127.0.0.1 " + link.port());
        var writer = master.connect()) {
      store = open("url: " + master.url(), "replicas: 1", TIMEOUT);
      takeWhenBack(store);
      link.delay(Duration.ofMillis(20));
      var writes =
          CompletableFuture.runAsync(
              () -> {
                while (writing.get()) {
                  writer.incr("traffic");
                }
              });
      try {
        distant.freeze();
        eventually().until(() -> failure(store.acquire(exclusive(key()))).contains("0 of the 1"));
        distant.thaw();
        takeWhenBack(store);
      } finally {
        writing.set(false);
        writes.join();
      }
    }
  }

  @Test
  void aGrantIsNotHeldBackUntilTheLastReleaseIsAnswered() {
    try (var link = FaultProxy.to(master.port())) {
      store = patient(link.url());
      Claim first = take(store, exclusive(key()));
      Claim second = exclusive(key());
      link.holdReplies();

      store.release(first, false);
      eventually().until(() -> !master.jedis().exists(first.key));
      var granted = store.acquire(second);

      eventually().until(() -> master.jedis().exists(second.key));
      link.heal();
      assertThat(granted.join().status).isEqualTo(DONE);
    }
  }

  @Test
  void aUrlThatNamesAReplicaIsRefused() {
    store = patient(replica.url());

    assertThat(failure(store.acquire(exclusive(key())))).contains("it is a replica");
  }

  @Test
  void replicatedServersAreFollowedWhenTheyChangeRoles() {
    String nodes = "{nodeAddresses: ['%s', '%s']}".formatted(replica.url(), master.url());
    store = open("redisson: {replicatedServersConfig: " + nodes + "}", TIMEOUT);
    Claim held = takeWhenBack(store);

    replica.jedis().replicaofNoOne();
    master.jedis().replicaof("127.0.0.1", replica.port());

    assertThat(replica.jedis().exists(takeWhenBack(store).key)).isTrue();
    assertThat(whenBack(() -> store.renew(held, held.holderText)).status).isEqualTo(DONE);
  }
}
