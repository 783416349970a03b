package dev.lockweave.store.jdbc;

import static dev.lockweave.store.Claims.eventually;
import static dev.lockweave.store.Claims.exclusive;
import static dev.lockweave.store.Claims.free;
import static dev.lockweave.store.Claims.holder;
import static dev.lockweave.store.Claims.key;
import static dev.lockweave.store.Claims.renew;
import static dev.lockweave.store.Claims.status;
import static dev.lockweave.store.Claims.take;
import static dev.lockweave.store.Claims.takeWhenFree;
import static dev.lockweave.store.Claims.wakeUps;
import static dev.lockweave.store.StoreReply.Status.BUSY;
import static dev.lockweave.store.StoreReply.Status.DONE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.DatabaseServer;
import dev.lockweave.harness.FaultProxy;
import dev.lockweave.harness.Tools;
import dev.lockweave.host.Log;
import dev.lockweave.rules.RulesFile;
import dev.lockweave.store.Claim;
import dev.lockweave.store.Claims;
import dev.lockweave.store.LockStore;
import dev.lockweave.store.LogLines;
import dev.lockweave.store.StoreContract;
import dev.lockweave.store.StoreReply;
import dev.lockweave.text.Sha256;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the JDBC store does on a healthy database of any kind. */
@Tag("all")
abstract class JdbcContract extends StoreContract {
  @RegisterExtension final LogLines log = new LogLines();
  @AutoClose final DatabaseServer database;
  private final List<LockStore> others = new CopyOnWriteArrayList<>();

  JdbcContract(DatabaseServer database) {
    this.database = database;
  }

  @Override
  protected LockStore open() {
    return new JdbcStore(RulesFile.parse(store(database.url(), "30s")).store);
  }

  String store(String url, String timeout) {
    return "store: "
        + database.store().replace(database.url(), url).replace("}", ", timeout: ")
        + timeout
        + "}";
  }

  /** A store that has warmed up, and is closed after the test. */
  LockStore another(String rules) {
    LockStore store = new JdbcStore(RulesFile.parse(rules).store);
    others.add(store);
    store.warmedUp().join();
    return store;
  }

  LockStore another() {
    return another(store(database.url(), "30s"));
  }

  @AfterEach
  void closeTheOthers() {
    others.forEach(LockStore::close);
    others.clear();
    Log.level(Log.Level.INFO);
  }

  @Test
  void longKeysAndKeysThatLookLikeSqlAreComparedExactly() {
    String stem = key();
    String longStart = stem + "库".repeat(3_000_000);
    List<String> keys =
        List.of(
            longStart + "a",
            longStart + "A",
            stem + "\0",
            stem + "\0\0",
            stem + "\\",
            stem + "'); DROP TABLE lockweave_locks; --");

    keys.forEach(key -> take(here, exclusive(key)));

    assertThat(keys).allMatch(key -> status(there.acquire(exclusive(key))) == BUSY);
    assertThat(locks(stem)).hasSameSizeAs(keys).allMatch(there.admin()::evict);
    keys.forEach(key -> take(there, exclusive(key)));
  }

  @Test
  void batchesOfSeveralNodesOverTheSameKeysNeitherDeadlockNorGrantTwice() {
    Log.level(Log.Level.DEBUG);

    assertRacingNodesGetEachKeyOnce(List.of(here, there, another()), 10);

    assertThat(log.all()).noneMatch(line -> line.matches("(?is).*deadlock.*"));
  }

  void assertRacingNodesGetEachKeyOnce(List<LockStore> nodes, int rounds) {
    var keys = new ArrayList<>(Stream.generate(Claims::key).limit(100).toList());
    var random = new Random(6);
    for (int round = 0; round < rounds; round++) {
      var grants = new ArrayList<CompletableFuture<Runnable>>();
      var granted = new CopyOnWriteArrayList<String>();
      var releases = new ArrayList<CompletableFuture<StoreReply>>();
      for (LockStore node : nodes) {
        Collections.shuffle(keys, random);
        for (String key : keys) {
          Claim claim = exclusive(key);
          grants.add(
              node.acquire(claim)
                  .thenApply(
                      reply ->
                          () -> {
                            if (reply.status == DONE) {
                              granted.add(key);
                              releases.add(node.release(claim, false));
                            }
                          }));
        }
      }
      grants.stream().map(CompletableFuture::join).toList().forEach(Runnable::run);

      assertThat(granted).containsExactlyInAnyOrderElementsOf(keys);
      assertThat(releases).map(Claims::status).containsOnly(DONE);
    }
  }

  /** Settings that name a driver from the cache of scripts/packages.sh. */
  String storeWithDriver(String url, String jar) {
    return store(url, "30s")
        .replace(database.driver().toString(), Tools.home("jars").resolve(jar + ".jar").toString());
  }

  /** Uses every statement that the store has, with text that is not ASCII. */
  void assertWorks(String settings) {
    LockStore store = another(settings);
    Claim held = take(store, exclusive(key() + "库'\\"));

    assertThat(here.acquire(exclusive(held.key)).join().holder).isEqualTo(held.holderText);
    assertThat(renew(store, held)).isEqualTo(DONE);
    assertThat(store.admin().locks(List.of(held.key))).singleElement();
    assertThat(store.admin().describe()).anyMatch(line -> line.contains("outlast a crash"));
    free(store, held);
    assertRacingNodesGetEachKeyOnce(List.of(here, store), 2);
    assertThat(store.health().outages()).isZero();
  }

  @Test
  void requestsThatGatherShareAWrite() {
    String stem = key();
    var replies = IntStream.range(0, 1000).mapToObj(i -> here.acquire(exclusive(stem + i)));

    assertThat(replies.toList()).map(Claims::status).containsOnly(DONE);

    String ours = "lock_key LIKE '" + stem + "%'";
    assertThat(database.sql("SELECT DISTINCT stamp FROM lockweave_locks WHERE " + ours))
        .hasSizeBetween(1, 500);
    assertThat(locks(stem)).hasSize(1000);
  }

  @Test
  void aFreedKeyGoesToTheNodeThatWaitedBeforeItsHolderHasItAgain() {
    // A turn can pass on a slow machine, but without turns the holder would win every time.
    eventually()
        .until(
            () -> {
              Claim held = take(here, exclusive(key()));
              Claim waiter = exclusive(held.key);
              wakeUps(there, waiter);
              eventually().until(() -> hasWaiters(held.key));

              here.release(held, false);

              return status(here.acquire(exclusive(held.key))) == BUSY
                  && status(there.acquire(waiter)) == DONE;
            });
  }

  @Test
  void aWaiterThatDiedOrLeftDoesNotKeepAFreeKey() {
    Claim held = take(here, exclusive(key()));
    LockStore.Watch leaves = there.watch(exclusive(held.key), () -> {});
    eventually().until(() -> hasWaiters(held.key));
    leaves.cancel();
    eventually().until(() -> !hasWaiters(held.key));

    LockStore dies = another();
    wakeUps(dies, exclusive(held.key));
    eventually().until(() -> hasWaiters(held.key));
    dies.close();
    free(here, held);

    free(here, take(here, new Claim(held.terms, held.key, holder(), false)));
    takeWhenFree(here, exclusive(held.key));
    assertThat(hasWaiters(held.key)).isFalse();
  }

  @Test
  void expiredRowsAreRemovedAndLiveOnesStay() {
    Claim live = take(here, exclusive(key()));
    String row = "('Ldead%d', '', 'x', 'x', '', '', TRUE, 1, 0, 0, 1)";
    var rows = IntStream.range(0, 600).mapToObj(row::formatted).toList();
    database.sql("INSERT INTO lockweave_locks VALUES " + String.join(",", rows));

    another();

    eventually()
        .until(() -> database.sql("SELECT id FROM lockweave_locks WHERE expires_at = 1").isEmpty());
    free(here, live);
  }

  @Test
  void aRowThatAnotherReleaseWroteIsUnderstood() {
    // The id is 'L' and the SHA-256 of "abc".
    String id = "Lba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    database.sql(
        "INSERT INTO lockweave_locks (id, lock_key, owner, holder, evicted, waiters, running,"
            + " expires_at, window_ends, prior_stamp, stamp) VALUES ('"
            + id
            + "', 'abc', 'me', 'heir', '', 'n1 n2', TRUE, 99999999999999, 0, 0, 7)");

    assertThat(here.acquire(exclusive("abc")).join().holder).isEqualTo("heir");
    free(here, new Claim(exclusive("abc").terms, "abc", "me", false));

    String freed = " AND owner = '' AND NOT running AND prior_stamp = 7 AND waiters = 'n1 n2'";
    assertThat(
            database.sql("SELECT expires_at FROM lockweave_locks WHERE id = '" + id + "'" + freed))
        .map(Long::parseLong)
        .singleElement()
        .matches(at -> Math.abs(at - System.currentTimeMillis()) < 600_000, "in ms since 1970");
  }

  @Test
  void aLargeStatusIsKeptWhole() {
    String fleet = key();
    String status = "s".repeat(1_000_000);

    here.admin().announce(fleet, "node", status, Duration.ofSeconds(60));

    assertThat(status.equals(there.admin().nodes(fleet).get("node"))).isTrue();
    here.admin().announce(fleet, "node", "", Duration.ZERO);
  }

  @Test
  void manyLocksAndWaitersTakeNoMoreConnections() {
    try (var proxy = FaultProxy.to(database.port())) {
      LockStore store = another(store(database.url(proxy.port()), "30s"));
      var claims = Stream.generate(() -> exclusive(key())).limit(400).toList();
      var woken = new AtomicInteger();
      assertThat(claims.stream().map(store::acquire).toList())
          .map(Claims::status)
          .containsOnly(DONE);
      for (Claim claim : claims) {
        var wakeUps = new AtomicInteger();
        store.watch(claim, () -> woken.addAndGet(wakeUps.incrementAndGet() == 2 ? 1 : 0));
      }
      eventually().until(() -> hasWaiters(claims.get(399).key));
      assertThat(woken).hasValue(0);

      claims.forEach(claim -> store.release(claim, false));

      eventually().until(() -> woken.get() == claims.size());
      assertThat(proxy.connections()).isBetween(1, 2);
    }
  }

  private boolean hasWaiters(String key) {
    String id = "L" + Sha256.of(key);
    return !database
        .sql("SELECT id FROM lockweave_locks WHERE waiters <> '' AND id = '" + id + "'")
        .isEmpty();
  }
}
