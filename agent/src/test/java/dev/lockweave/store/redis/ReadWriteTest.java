package dev.lockweave.store.redis;

import static dev.lockweave.store.Claims.LONG;
import static dev.lockweave.store.Claims.claim;
import static dev.lockweave.store.Claims.eventually;
import static dev.lockweave.store.Claims.free;
import static dev.lockweave.store.Claims.key;
import static dev.lockweave.store.Claims.renew;
import static dev.lockweave.store.Claims.status;
import static dev.lockweave.store.Claims.take;
import static dev.lockweave.store.Claims.takeWhenFree;
import static dev.lockweave.store.Claims.wakeUps;
import static dev.lockweave.store.LockType.READ;
import static dev.lockweave.store.LockType.WRITE;
import static dev.lockweave.store.StoreReply.Status.BUSY;
import static dev.lockweave.store.StoreReply.Status.DONE;
import static dev.lockweave.store.redis.RedisStores.patient;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.RedisServer;
import dev.lockweave.store.Claim;
import dev.lockweave.store.Claims;
import dev.lockweave.store.StoreReply;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ReadWriteTest {
  @AutoClose private final RedisServer redis = RedisServer.start();
  @AutoClose private final RedisStore store = patient(redis.url());

  private final String key = key();

  @Test
  void aWaitingWriterHoldsBackNewReadersUntilItHasHadItsTurn() {
    Claim reader = take(store, claim(READ, key));
    Claim writer = claim(WRITE, key);

    assertThat(readerRightAfter(writer)).isEqualTo(BUSY);
    assertThat(renew(store, take(store, reader))).isEqualTo(DONE);
    assertThat(store.admin().locks(List.of(key))).hasSize(1);
    store.acquire(writer);
    var left = store.release(reader, false);
    var newReader = store.acquire(claim(READ, key));
    assertThat(List.of(left, newReader)).map(Claims::status).containsExactly(DONE, BUSY);

    free(store, take(store, writer));
    take(store, claim(READ, key));
  }

  @Test
  void readersGoOnOnceTheWriterGivesUpOrDiesAndWhenItDoesNotWait() {
    take(store, claim(READ, key));
    Claim writer = claim(WRITE, key);
    assertThat(readerRightAfter(new Claim(writer.terms, key, Claims.holder(), false)))
        .isEqualTo(DONE);

    AtomicInteger wakeUps = wakeUps(store, claim(READ, key));
    store.acquire(writer);
    store.release(writer, false);
    take(store, claim(READ, key));
    eventually().until(() -> wakeUps.get() > 0);

    assertThat(readerRightAfter(writer)).isEqualTo(BUSY);
    takeWhenFree(store, claim(READ, key));
  }

  /** Up to 3.8.0, Redisson's watchdog renews the hash and lets the reader's own key expire. */
  @Test
  void aForeignReaderWithoutALeaseKeyStillExcludesWriters() {
    redis.jedis().hset(key, Map.of("mode", "read", UUID.randomUUID() + ":1", "1"));
    redis.jedis().pexpire(key, LONG);

    free(store, take(store, claim(READ, key)));

    assertThat(status(store.acquire(claim(WRITE, key)))).isEqualTo(BUSY);
  }

  private StoreReply.Status readerRightAfter(Claim writer) {
    var refused = store.acquire(writer);
    var reader = store.acquire(claim(READ, key));
    assertThat(status(refused)).isEqualTo(BUSY);
    return status(reader);
  }
}
