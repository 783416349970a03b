package dev.lockweave.store.redis;

import static dev.lockweave.store.Claims.eventually;
import static dev.lockweave.store.Claims.exclusive;
import static dev.lockweave.store.Claims.key;
import static dev.lockweave.store.Claims.take;
import static dev.lockweave.store.StoreReply.Status.DONE;
import static dev.lockweave.store.redis.RedisStores.patient;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.RedisServer;
import dev.lockweave.store.Claim;
import dev.lockweave.store.LockStore;
import dev.lockweave.store.StoreReply;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ScaleTest {
  @AutoClose private final RedisServer redis = RedisServer.start();
  @AutoClose private final RedisStore store = patient(redis.url());

  @Test
  void tenThousandLocksAndTwoThousandWaitersTakeTwoConnectionsAndFewCalls() {
    List<Claim> claims = Stream.generate(() -> exclusive(key())).limit(10_000).toList();
    allDone(claims, store::acquire);
    var wakeUps = new AtomicInteger();
    List<LockStore.Watch> watches =
        claims.stream()
            .limit(2000)
            .map(held -> store.watch(exclusive(held.key), wakeUps::incrementAndGet))
            .toList();
    eventually().until(() -> wakeUps.get() >= 2000);

    allDone(claims, claim -> store.renew(claim, claim.holderText));
    int before = wakeUps.get();
    allDone(claims, claim -> store.release(claim, false));

    eventually().until(() -> wakeUps.get() >= before + 2000);
    eventually().until(() -> redis.jedis().clientList().lines().count() == 3);
    String calls = redis.jedis().info("commandstats");
    assertThat(Integer.valueOf(calls.replaceFirst("(?s).*evalsha:calls=(\\d+).*", "$1")))
        .isLessThan(10_000);
    watches.forEach(LockStore.Watch::cancel);
    eventually().until(() -> redis.jedis().pubsubChannels().equals(List.of(KeyNames.EVICTIONS)));
    assertThat(redis.jedis().keys("*")).containsOnly(RedisServer.RECOVERY_RECORD);
  }

  @Test
  void locksAreFoundAmongOtherKeysWithoutKeys() {
    redis.jedis().eval("for i = 1, 50000 do redis.call('hset', 'user:' .. i, 'visits', i) end");
    var held = Stream.generate(() -> take(store, exclusive(key())).key).limit(150).toList();

    assertThat(store.admin().locks(List.of("lockweave:", "other:")))
        .map(lock -> lock.key)
        .containsExactlyInAnyOrderElementsOf(held);
    assertThat(redis.jedis().info("commandstats")).doesNotContain("cmdstat_keys");
  }

  @Test
  @Tag("all")
  void aMillionKeysLeaveNothingInTheHeapOrInRedis() {
    cycle(0);
    long before = heap();

    IntStream.range(0, 1000).forEach(this::cycle);

    assertThat(redis.jedis().keys("*")).containsOnly(RedisServer.RECOVERY_RECORD);
    eventually().until(() -> heap() - before < 4_000_000);
  }

  private void cycle(int round) {
    var claims = IntStream.range(0, 1000).mapToObj(i -> exclusive(round + ":" + i)).toList();
    allDone(claims, store::acquire);
    allDone(claims, claim -> store.release(claim, false));
  }

  private static long heap() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  private static void allDone(
      List<Claim> claims, Function<Claim, CompletableFuture<StoreReply>> ask) {
    assertThat(
            claims.stream().map(ask).toList().stream().map(reply -> reply.join().status).distinct())
        .containsOnly(DONE);
  }
}
