package dev.lockweave.store.redis;

import static dev.lockweave.store.Claims.claim;
import static dev.lockweave.store.Claims.eventually;
import static dev.lockweave.store.Claims.exclusive;
import static dev.lockweave.store.Claims.free;
import static dev.lockweave.store.Claims.key;
import static dev.lockweave.store.Claims.renew;
import static dev.lockweave.store.Claims.status;
import static dev.lockweave.store.Claims.take;
import static dev.lockweave.store.Claims.wakeUps;
import static dev.lockweave.store.LockType.EXCLUSIVE;
import static dev.lockweave.store.LockType.FAIR;
import static dev.lockweave.store.LockType.READ;
import static dev.lockweave.store.LockType.SEMAPHORE;
import static dev.lockweave.store.LockType.WRITE;
import static dev.lockweave.store.StoreReply.Status.BUSY;
import static dev.lockweave.store.StoreReply.Status.DONE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.FaultProxy;
import dev.lockweave.harness.RedisCluster;
import dev.lockweave.harness.RedisServer;
import dev.lockweave.store.AllTypesContract;
import dev.lockweave.store.Claim;
import dev.lockweave.store.Claims;
import dev.lockweave.store.LockStore;
import dev.lockweave.store.LockType;
import dev.lockweave.store.Outages;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisPubSub;

@Tag("all")
class ClusterTest extends AllTypesContract {
  @AutoClose private final RedisCluster cluster = cluster();

  RedisCluster cluster() {
    return RedisCluster.start();
  }

  @Override
  protected LockStore open() {
    return RedisStores.open("redisson: " + cluster.redisson(), RedisStores.PATIENT);
  }

  @Test
  void waitersAreWokenWhateverBracesTheKeyHas() {
    for (String braces : List.of("{", "}", "{}", "}{", "{}{a}", "{a}", "}{a}", "{{a}}")) {
      for (LockType type : List.of(EXCLUSIVE, FAIR, READ)) {
        Claim held = take(here, claim(type, key() + braces));
        Claim waiter = rivalOf(held);
        there.acquire(waiter).join();
        AtomicInteger wakeUps = wakeUps(there, waiter);

        assertThat(here.release(held, false).join().waiting).as(held.key).isOne();

        eventually().until(() -> wakeUps.get() > 0);
        free(there, take(there, waiter));
      }
    }
  }

  @Test
  void redissonsLocksAndOursAreTheSameLocks() {
    String seed = cluster.nodes().get(0).url();
    try (var peer = new RedissonPeer(here, c -> c.useClusterServers().addNodeAddress(seed))) {
      peer.excludesAndWakesBothWays(key());
      peer.sharesAReadLockWhoeverLeavesFirst(key());
    }
  }

  /** Redisson before 3.22 waits on a plain channel, on the master of the key. */
  @Test
  void aWaiterThatKnowsNoShardChannelsIsWokenToo() {
    Claim held = take(here, exclusive(key()));
    String channel = "redisson_lock__channel:{" + held.key + "}";
    RedisServer master = cluster.masterOf(held.key);
    try (Jedis waiter = master.connect()) {
      waiter.subscribe(
          new JedisPubSub() {
            @Override
            public void onSubscribe(String name, int count) {
              assertThat(here.release(held, false).join().waiting).isOne();
            }

            @Override
            public void onMessage(String name, String message) {
              unsubscribe();
            }
          },
          channel);
    }
  }

  @Test
  void locksHoldAndWaitersAreWokenAtEachStepOfASlotsMove() {
    String tag = "{" + key() + "}";
    List<Claim> held = types().stream().map(type -> take(here, claim(type, tag + type))).toList();
    Claim exclusive = held.get(0);
    AtomicInteger wakeUps = wakeUps(there, rivalOf(exclusive));

    RedisCluster.Move move = cluster.beginMove(tag);
    stillHeld(held);
    for (Claim claim : held) {
      move.carry(claim.key);
      stillHeld(held);
      free(there, take(there, claim(claim.terms.type, tag + key())));
      assertThat(locks(claim.key)).hasSize(1);
    }
    move.finish();
    stillHeld(held);

    eventually().until(() -> here.release(take(here, exclusive), false).join().waiting > 0);
    assertThat(wakeUps).hasPositiveValue();
    held.stream().skip(1).forEach(claim -> free(here, claim));
  }

  @Test
  void movingTheSlotOfAMastersRecoveryRecordIsNoRestart() {
    String record = new KeyNames(true, true).recoveryRecord(KeyNames.SLOTS - 1);
    RedisServer master = cluster.masterOf(record);
    String key =
        Stream.generate(Claims::key).filter(k -> cluster.masterOf(k) == master).findFirst().get();
    RedisCluster.Move move = cluster.beginMove(record);
    move.carry(record);
    master.jedis().configResetStat();
    // Each of the two nodes probes once a second, with EVAL.
    eventually()
        .until(
            () ->
                master
                    .jedis()
                    .info("commandstats")
                    .matches("(?s).*cmdstat_eval:calls=([4-9]|\\d\\d).*"));

    free(here, take(here, exclusive(key)));
    move.finish();
    free(there, take(there, exclusive(key)));
    String next = new KeyNames(true, true).recoveryRecord(KeyNames.SLOTS - 2);
    eventually().until(() -> "0".equals(master.jedis().hget(next, "ends")));
    // The record that moved is now the target's, and other tests start new nodes.
    RedisServer target = cluster.masterOf(record);
    eventually()
        .until(
            () ->
                target
                    .jedis()
                    .info("server")
                    .contains(target.jedis().hget(record, "epoch").replace("/", "")));
  }

  @Test
  void aReaderWhoseLeaseMovedFirstIsServedWhenItsLockFollows() {
    Claim reader = take(here, claim(READ, key()));
    RedisCluster.Move move = cluster.beginMove(reader.key);
    move.carry("{" + reader.key + "}:" + reader.holderText + ":rwlock_timeout:1");

    var renewal = here.renew(reader, reader.holderText);
    var writer = there.acquire(claim(WRITE, reader.key));
    free(here, take(here, exclusive("{" + reader.key + "}neighbour")));
    move.finish();

    assertThat(status(renewal)).isEqualTo(DONE);
    assertThat(status(writer)).isEqualTo(BUSY);
  }

  @Test
  void contendersNeverOverlapNorFailWhileTheirSlotMovesAgainAndAgain() {
    String tag = "{" + key() + "}";
    var moving = new AtomicBoolean(true);
    var inside = ConcurrentHashMap.<String>newKeySet();
    var grants = new AtomicInteger();
    ExecutorService threads = Executors.newCachedThreadPool();
    var contenders = new ArrayList<CompletableFuture<Void>>();
    for (int i = 0; i < 6; i++) {
      LockStore node = i % 2 == 0 ? here : there;
      LockType type = List.of(EXCLUSIVE, WRITE, SEMAPHORE).get(i / 2);
      Runnable contend =
          () -> {
            while (moving.get()) {
              Claim claim = claim(type, tag + type);
              if (status(node.acquire(claim)) == DONE) {
                assertThat(inside.add(claim.key)).isTrue();
                assertThat(renew(node, claim)).isEqualTo(DONE);
                inside.remove(claim.key);
                free(node, claim);
                grants.incrementAndGet();
              }
            }
          };
      contenders.add(CompletableFuture.runAsync(contend, threads));
    }
    try {
      for (int round = 0; round < 3; round++) {
        RedisCluster.Move move = cluster.beginMove(tag);
        int before = grants.get();
        eventually().until(() -> grants.get() > before + 20);
        move.finish();
      }
    } finally {
      moving.set(false);
      threads.shutdown();
    }

    contenders.forEach(CompletableFuture::join);
    assertThat(locks(tag)).isEmpty();
  }

  @Test
  void aUserWithTheDocumentedRightsCanLockWhileASlotMoves() {
    String rights = "on >cluster-secret " + SettingsTest.LEAST_RIGHTS + " +cluster|nodes +asking";
    cluster.nodes().forEach(node -> node.jedis().aclSetUser("agent", rights.split(" ")));
    String login = "username: agent\npassword: cluster-secret";
    try (var store =
        RedisStores.open("redisson: " + cluster.redisson(), login, RedisStores.PATIENT)) {
      Claim reader = claim(READ, key() + "}");
      RedisCluster.Move move = cluster.beginMove(reader.key);

      take(store, reader);
      move.finish();
      wakeUps(store, reader);
      free(store, reader);
    }
  }

  @Test
  void aNatMapperSendsConnectionsWhereItSays() {
    String key = key();
    int port = cluster.masterOf(key).port();
    try (var proxy = FaultProxy.to(port)) {
      String mapper =
          ", natMapper: !<org.redisson.api.HostPortNatMapper> {hostsPortMap: {'%1$s:%2$d': '%1$s:%3$d'}}}}"
              .formatted("127.0.0.1", port, proxy.port());
      try (var store =
          RedisStores.open(
              "redisson: " + cluster.redisson().replace("}}", mapper), RedisStores.PATIENT)) {
        Claim claim = take(store, exclusive(key));

        proxy.refuse();

        assertThat(Outages.failure(store.renew(claim, claim.holderText)))
            .contains(":" + proxy.port());
      }
    }
  }

  @Test
  void aUrlThatNamesAClusterNodeIsRefusedWithTheRemedy() {
    try (var store = RedisStores.patient(cluster.nodes().get(0).url())) {
      assertThat(Outages.failure(store.acquire(exclusive(key())))).contains("clusterServersConfig");
    }
  }

  /** Asks all at once, so that keys on both sides of a move meet in one batch. */
  private void stillHeld(List<Claim> held) {
    var renewals = held.stream().map(claim -> here.renew(claim, claim.holderText)).toList();
    var rivals = held.stream().map(claim -> there.acquire(exclusive(claim.key))).toList();
    var writer = there.acquire(claim(WRITE, held.get(READ.ordinal()).key));
    assertThat(renewals).map(Claims::status).containsOnly(DONE);
    assertThat(rivals).map(Claims::status).containsOnly(BUSY);
    assertThat(status(writer)).isEqualTo(BUSY);
  }
}
