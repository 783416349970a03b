package dev.lockweave.store.redis;

import static dev.lockweave.store.Claims.claim;
import static dev.lockweave.store.Claims.eventually;
import static dev.lockweave.store.Claims.exclusive;
import static dev.lockweave.store.Claims.key;
import static dev.lockweave.store.Claims.millisSince;
import static dev.lockweave.store.Claims.renew;
import static dev.lockweave.store.Claims.take;
import static dev.lockweave.store.Outages.failure;
import static dev.lockweave.store.Outages.takeWhenBack;
import static dev.lockweave.store.Outages.whenBack;
import static dev.lockweave.store.StoreReply.Status.DONE;
import static dev.lockweave.store.StoreReply.Status.LOST;
import static dev.lockweave.store.redis.RedisStores.open;
import static dev.lockweave.store.redis.RedisStores.patient;
import static dev.lockweave.store.redis.RedisStores.settings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockweave.harness.FaultProxy;
import dev.lockweave.harness.RedisServer;
import dev.lockweave.store.Claim;
import dev.lockweave.store.LockType;
import dev.lockweave.store.LogLines;
import dev.lockweave.store.Outages;
import dev.lockweave.store.StoreException;
import dev.lockweave.store.StoreReply;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class OutageTest {
  @RegisterExtension private final LogLines log = new LogLines();
  @AutoClose private final RedisServer redis = RedisServer.start();
  @AutoClose private final FaultProxy proxy = FaultProxy.to(redis.port());
  @AutoClose private RedisStore store;

  @Test
  void aFrozenServerIsAnOutageThatEndsWhenItThaws() {
    connect("timeout: 500ms");
    anOutageFailsCallsAtOnceLogsLittleAndEnds(redis::freeze, redis::thaw);
  }

  @Test
  void aBlackHoleIsAnOutageThatEndsWhenItHeals() {
    connect("timeout: 500ms");
    anOutageFailsCallsAtOnceLogsLittleAndEnds(proxy::blackHole, proxy::heal);
  }

  @Test
  void refusedConnectionsAreAnOutageLongBeforeTheTimeOut() {
    connect("timeout: 1h");
    anOutageFailsCallsAtOnceLogsLittleAndEnds(proxy::refuse, proxy::heal);
  }

  @Test
  void aStoreThatStartsWhileRedisIsDownFailsCallsUntilItIsUp() {
    redis.kill();
    store = patient(redis.url());

    assertThat(failure(store.acquire(exclusive(key()))))
        .contains("Redis at 127.0.0.1:" + redis.port() + " is unavailable", "refused");
    assertThatThrownBy(() -> store.admin().locks(List.of("a"))).isInstanceOf(StoreException.class);

    redis.restart();
    takeWhenBack(store);
  }

  @Test
  void requestsMadeBeforeTheWarmUpAreServedAfterIt() {
    store = new RedisStore(settings("url: " + redis.url(), RedisStores.PATIENT));

    take(store, exclusive(key()));
  }

  @Test
  void anAcquireWhoseReplyIsLostLeavesNoLock() {
    connect(RedisStores.PATIENT);
    List<Claim> claims = Stream.of(LockType.values()).map(type -> claim(type, key())).toList();
    proxy.holdReplies();
    var replies = claims.stream().map(this::acquireUnanswered).toList();

    proxy.refuse();
    replies.forEach(Outages::failure);
    proxy.heal();

    eventually().until(() -> claims.stream().noneMatch(claim -> redis.jedis().exists(claim.key)));
    assertThat(redis.jedis().keys("*rwlock_timeout*")).isEmpty();
  }

  @Test
  void anAcquireWhoseReplyIsLateLeavesNoLock() {
    connect("timeout: 2s");
    Claim claim = exclusive(key());
    proxy.holdReplies();

    assertThat(failure(store.acquire(claim))).contains("within 2s");
    assertThat(redis.jedis().exists(claim.key)).isTrue();
    proxy.heal();

    eventually().until(() -> !redis.jedis().exists(claim.key));
  }

  @Test
  void anAcquireThatArrivesAfterItWasGivenUpIsIgnored() {
    connect("timeout: 2s");
    Claim claim = exclusive(key());
    proxy.holdRequests();
    failure(store.acquire(claim));
    // The connection's silence can fail a request a moment before its own deadline.
    long failed = System.nanoTime();
    eventually().until(() -> millisSince(failed) > 1000);
    redis.jedis().configResetStat();

    proxy.heal();

    eventually().until(() -> redis.jedis().info("commandstats").contains("cmdstat_hdel"));
    assertThat(redis.jedis().info("commandstats")).doesNotContain("cmdstat_hset");
  }

  @Test
  void anAcquireThatOvertakesItsFirstUndoIsUndoneAgain() {
    connect(RedisStores.PATIENT);
    Claim claim = exclusive(key());
    proxy.holdReplies();
    var reply = acquireUnanswered(claim);
    proxy.refuse();
    failure(reply);
    proxy.heal();
    eventually().until(() -> !redis.jedis().exists(claim.key));
    assertThat(failure(store.acquire(claim))).contains("undone");

    redis.jedis().hset(claim.key, claim.holderText, "1");

    eventually().until(() -> !redis.jedis().exists(claim.key));
  }

  @Test
  void aReleaseDuringAnOutageIsMadeAfterItAndKeepsAWindowIfItShould() {
    connect(RedisStores.PATIENT);
    Claim lock = take(store, exclusive(key()));
    Claim once = take(store, claim(LockType.ONCE, key()));
    proxy.refuse();
    failure(store.release(lock, false));
    failure(store.release(once, true));

    proxy.heal();

    eventually().until(() -> !redis.jedis().exists(lock.key));
    eventually().until(() -> redis.jedis().hexists(once.key, "ended"));
  }

  @Test
  void aReconnectionCastsDoubtAndALockThatWasDeletedMeanwhileStaysLost() {
    connect(RedisStores.PATIENT);
    Claim kept = take(store, exclusive(key()));
    Claim deleted = take(store, exclusive(key()));
    proxy.refuse();
    eventually().until(() -> !store.health().isUp());
    var doubts = new AtomicInteger();
    store.onPossibleLoss(doubts::incrementAndGet);
    redis.jedis().del(deleted.key);

    proxy.heal();

    eventually().until(() -> doubts.get() > 0);
    assertThat(whenBack(() -> store.renew(kept, kept.holderText)).status).isEqualTo(DONE);
    assertThat(renew(store, deleted)).isEqualTo(LOST);
  }

  @Test
  void closingFailsWhatIsOpenAndWhatComesLater() {
    connect("timeout: 1h");
    proxy.holdReplies();
    var open = acquireUnanswered(exclusive(key()));

    store.close();

    assertThat(failure(open)).contains("closed");
    assertThat(failure(store.acquire(exclusive(key())))).contains("closed");
  }

  private void connect(String timeout) {
    store = open("url: " + proxy.url(), timeout);
    takeWhenBack(store);
  }

  /** Returns once Redis has granted the claim, though it may wait behind unanswered batches. */
  private CompletableFuture<StoreReply> acquireUnanswered(Claim claim) {
    var reply = store.acquire(claim);
    eventually().until(() -> redis.jedis().exists(claim.key));
    return reply;
  }

  private void anOutageFailsCallsAtOnceLogsLittleAndEnds(Runnable start, Runnable end) {
    start.run();
    failure(store.acquire(exclusive(key())));
    eventually().until(() -> !store.health().isUp());

    for (int i = 0; i < 1000; i++) {
      assertThat(failure(store.acquire(exclusive(key())))).contains("is unavailable");
    }
    end.run();

    takeWhenBack(store);
    assertThat(store.health().outages()).isPositive();
    assertThat(log.all()).hasSizeLessThan(5);
    assertThat(log.with("is unavailable")).isNotEmpty();
    assertThat(log.with("is available again")).isNotEmpty();
  }
}
