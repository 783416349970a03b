package dev.lockweave.store.redis;

import static dev.lockweave.store.Claims.claim;
import static dev.lockweave.store.Claims.eventually;
import static dev.lockweave.store.Claims.exclusive;
import static dev.lockweave.store.Claims.free;
import static dev.lockweave.store.Claims.holder;
import static dev.lockweave.store.Claims.key;
import static dev.lockweave.store.Claims.renew;
import static dev.lockweave.store.Claims.status;
import static dev.lockweave.store.Claims.take;
import static dev.lockweave.store.Claims.wakeUps;
import static dev.lockweave.store.Outages.failure;
import static dev.lockweave.store.StoreReply.Status.BUSY;
import static dev.lockweave.store.StoreReply.Status.DONE;
import static dev.lockweave.store.StoreReply.Status.LOST;
import static dev.lockweave.store.redis.RedisStores.patient;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.RedisServer;
import dev.lockweave.store.Claim;
import dev.lockweave.store.Claims;
import dev.lockweave.store.LockType;
import dev.lockweave.store.LogLines;
import dev.lockweave.store.StoreReply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import redis.clients.jedis.args.ClientType;
import redis.clients.jedis.params.ClientKillParams;

/** What goes wrong in a Redis that is up. */
class ServerErrorsTest {
  @RegisterExtension private final LogLines log = new LogLines();
  @AutoClose private final RedisServer redis = RedisServer.start();
  @AutoClose private final RedisStore store = patient(redis.url());

  @Test
  void flushingTheScriptsFailsNoRequestAndKeepsTheirOrder() {
    String key = key();
    var replies = new ArrayList<CompletableFuture<StoreReply>>();
    for (int i = 0; i < 300; i++) {
      if (i % 30 == 0) {
        redis.jedis().scriptFlush();
      }
      Claim claim = exclusive(key);
      replies.add(store.acquire(claim));
      replies.add(store.release(claim, false));
    }

    assertThat(replies).map(Claims::status).containsOnly(DONE);
  }

  @Test
  void aKeyOfTheWrongTypeFailsOnlyItsOwnCallsAndIsLeftAsItWas() {
    redis.jedis().set("lockweave:text", "precious");
    for (LockType type : LockType.values()) {
      var before = store.acquire(claim(type, key()));
      var wrong = store.acquire(claim(type, "lockweave:text"));
      var after = store.acquire(claim(type, key()));

      assertThat(failure(wrong)).contains("'lockweave:text'", "not a lock");
      assertThat(List.of(before, after)).map(Claims::status).containsOnly(DONE);
    }
    assertThat(redis.jedis().get("lockweave:text")).isEqualTo("precious");
    assertThat(store.health().isUp()).isTrue();
    assertThat(log.all()).hasSizeLessThan(3);
  }

  @Test
  void aHashThatIsNoLockIsBusyAndIsNeitherListedNorChanged() {
    var fields = Map.of("name", "Ada", "mode", "dark", "holder", "x", "until", "never");
    redis.jedis().hset("lockweave:hash", fields);
    for (LockType type : LockType.values()) {
      Claim claim = claim(type, "lockweave:hash");
      assertThat(status(store.acquire(claim))).isEqualTo(BUSY);
      assertThat(status(store.release(claim, false))).isEqualTo(LOST);
    }

    assertThat(store.admin().locks(List.of("lockweave:"))).isEmpty();
    assertThat(redis.jedis().hgetAll("lockweave:hash")).isEqualTo(fields);
  }

  @Test
  void aLockThatIsOverwrittenIsLost() {
    for (LockType type : LockType.values()) {
      Claim claim = take(store, claim(type, key()));
      redis.jedis().set(claim.key, "text");

      assertThat(renew(store, claim)).isEqualTo(LOST);
    }
  }

  @Test
  void aFullRedisGrantsNothingButStillRenewsAndReleases() {
    var held = Stream.of(LockType.values()).map(type -> take(store, claim(type, key()))).toList();
    redis.jedis().configSet("maxmemory", "1");

    assertThat(failure(store.acquire(exclusive(key())))).contains("OOM");
    for (Claim claim : held) {
      assertThat(status(store.renew(claim, holder()))).isEqualTo(DONE);
      free(store, claim);
    }

    assertThat(redis.jedis().keys("*")).containsOnly(RedisServer.RECOVERY_RECORD);
    redis.jedis().configSet("maxmemory", "0");
    take(store, exclusive(key()));
  }

  @Test
  void aServerThatRefusesWritesIsAnOutageThatEndsWithoutAnyCall() {
    for (String setting : List.of("maxmemory", "min-replicas-to-write")) {
      redis.jedis().configSet(setting, "1");
      failure(store.acquire(exclusive(key())));
      assertThat(store.health().isUp()).as(setting).isFalse();

      redis.jedis().configSet(setting, "0");
      eventually().until(() -> store.health().isUp());
    }
    assertThat(store.health().outages()).isEqualTo(2);
    assertThat(log.with("grants no locks: ")).isNotEmpty();
  }

  @Test
  @Tag("all")
  void aServerThatCannotSaveIsAnOutageUntilItCan() throws IOException {
    take(store, exclusive(key()));
    // A folder in the place of the snapshot makes saving fail, even for root.
    Path snapshot = Path.of(redis.jedis().configGet("dir").get("dir"), "dump.rdb");
    Files.createDirectory(snapshot);
    redis.jedis().configSet("save", "3600 1");
    redis.jedis().bgsave();
    eventually().until(() -> redis.jedis().info("persistence").contains("bgsave_status:err"));

    assertThat(failure(store.acquire(exclusive(key())))).contains("MISCONF");
    assertThat(store.health().isUp()).isFalse();

    redis.jedis().configSet("stop-writes-on-bgsave-error", "no");
    eventually().until(() -> store.health().isUp());
    take(store, exclusive(key()));
  }

  @Test
  void aDroppedSubscriptionIsMadeAgainAndWakesItsWaiters() {
    Claim held = take(store, exclusive(key()));
    AtomicInteger wakeUps = wakeUps(store, exclusive(held.key));

    redis.jedis().clientKill(new ClientKillParams().type(ClientType.PUBSUB));

    take(store, exclusive(key()));
    eventually().until(() -> wakeUps.get() > 0);
    int before = wakeUps.get();
    free(store, held);
    eventually().until(() -> wakeUps.get() > before);
    assertThat(store.health().outages()).isZero();
  }

  @Test
  void aPolicyThatCanEvictALockDrawsAWarning() {
    assertThat(log.all()).isEmpty();
    redis.jedis().configSet("maxmemory-policy", "volatile-lru");

    patient(redis.url()).close();

    assertThat(log.with("maxmemory-policy volatile-lru")).hasSize(1);
  }
}
