package dev.lockweave.store.redis;

import static dev.lockweave.store.Claims.LONG;
import static dev.lockweave.store.Claims.claim;
import static dev.lockweave.store.Claims.exclusive;
import static dev.lockweave.store.Claims.key;
import static dev.lockweave.store.Claims.take;
import static dev.lockweave.store.LockType.EXCLUSIVE;
import static dev.lockweave.store.LockType.FAIR;
import static dev.lockweave.store.LockType.ONCE;
import static dev.lockweave.store.LockType.READ;
import static dev.lockweave.store.redis.RedisStores.patient;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.RedisServer;
import dev.lockweave.store.Claim;
import dev.lockweave.store.ClaimTerms;
import dev.lockweave.store.LockType;
import dev.lockweave.store.StoredLock;
import java.time.Duration;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import redis.clients.jedis.util.JedisClusterCRC16;

/** What is stored is a protocol between releases, and with Redisson. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class WireFormatTest {
  @AutoClose private final RedisServer redis = RedisServer.start();
  @AutoClose private final RedisStore store = patient(redis.url());

  @Test
  void eachTypeIsStoredAsItAlwaysWas() {
    redis.jedis().flushAll();
    redis.skipGracePeriod();
    for (LockType type : LockType.values()) {
      take(store, named(type, type.toString(), "me"));
    }
    store.acquire(named(FAIR, "fair", "you"));
    store.release(named(ONCE, "once", "me"), true);
    store.renew(take(store, named(EXCLUSIVE, "handed", "me")), "heir").join();
    take(store, named(EXCLUSIVE, "evicted", "me"));
    store.admin().evict(new StoredLock("evicted", "me", 0, true));
    store.admin().announce("fleet", "node", "status", Duration.ofMinutes(9));

    assertThat(
            redis.jedis().keys("*").stream().sorted().map(this::dump).collect(Collectors.joining()))
        .isEqualTo(
            """
            dedupe {holder=me, mode=window, until=TIME}
            exclusive {me=1}
            fair {#1=you, @you=TIME, holder=me, mode=fair, tail=1, until=TIME}
            handed {me=heir}
            lockweave_nodes:fleet {node=TIME status}
            lockweave_recovery {ends=0, epoch=RUN/}
            once {ended=1, holder=me, mode=window, until=TIME}
            read {me=1, mode=read}
            semaphore {me=TIME, mode=semaphore}
            write {me:write=1, mode=write}
            {evicted}:lockweave_evicted:me 1
            {read}:me:rwlock_timeout:1 1
            """);
  }

  @Test
  void channelsAreNamedAsTheyAlwaysWere() {
    var single = new KeyNames(false, false);
    var cluster = new KeyNames(true, true);

    assertThat(single.channel(claim(EXCLUSIVE, "k"))).isEqualTo("redisson_lock__channel:{k}");
    assertThat(single.channel(claim(READ, "a{b"))).isEqualTo("redisson_rwlock:a{b");
    assertThat(cluster.channel(claim(FAIR, "a{b}"))).isEqualTo("lockweave_turn:a{b}");
    assertThat(cluster.channel(claim(ONCE, "a{b"))).isEqualTo("redisson_lock__channel:{16189}a{b");
  }

  @Test
  void aChannelIsInItsKeysSlotWhateverBracesTheKeyHas() {
    var names = new KeyNames(true, true);
    var random = new Random(5);
    for (int i = 0; i < 5000; i++) {
      String key =
          random
              .ints(1 + random.nextInt(6), 0, 4)
              .mapToObj(letter -> "{}a库".substring(letter, letter + 1))
              .collect(Collectors.joining());

      assertThat(names.slot(key)).as(key).isEqualTo(JedisClusterCRC16.getSlot(key));
      assertThat(JedisClusterCRC16.getSlot(names.channel(exclusive(key))))
          .isEqualTo(names.slot(key));
    }
  }

  @Test
  void redissonsLocksAndOursAreTheSameLocks() {
    try (var peer = new RedissonPeer(store, c -> c.useSingleServer().setAddress(redis.url()))) {
      peer.excludesAndWakesBothWays(key());
      peer.excludesAndWakesBothWays(key() + "{tag}");
      peer.sharesAReadLockWhoeverLeavesFirst(key());
      peer.isListedAndEvictedAsForeign(key());
    }
  }

  private String dump(String key) {
    boolean hash = redis.jedis().type(key).equals("hash");
    Object value = hash ? new TreeMap<>(redis.jedis().hgetAll(key)) : redis.jedis().get(key);
    return key
        + " "
        + value.toString().replaceAll("\\b\\d{13}\\b", "TIME").replaceAll("\\p{XDigit}{40}", "RUN")
        + "\n";
  }

  private static Claim named(LockType type, String key, String owner) {
    return new Claim(new ClaimTerms(type, LONG, true, 2, LONG), key, owner, true);
  }
}
