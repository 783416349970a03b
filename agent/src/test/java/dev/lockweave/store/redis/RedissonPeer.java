package dev.lockweave.store.redis;

import static dev.lockweave.store.Claims.LONG;
import static dev.lockweave.store.Claims.claim;
import static dev.lockweave.store.Claims.eventually;
import static dev.lockweave.store.Claims.free;
import static dev.lockweave.store.Claims.status;
import static dev.lockweave.store.Claims.take;
import static dev.lockweave.store.LockType.EXCLUSIVE;
import static dev.lockweave.store.LockType.READ;
import static dev.lockweave.store.LockType.WRITE;
import static dev.lockweave.store.StoreReply.Status.BUSY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.store.Claim;
import dev.lockweave.store.LockStore;
import dev.lockweave.store.LockType;
import dev.lockweave.store.StoredLock;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.redisson.Redisson;
import org.redisson.api.RLock;
import org.redisson.api.RReadWriteLock;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.StringCodec;
import org.redisson.config.Config;

/** Hand-written Redisson code on the same keys as a store. */
final class RedissonPeer implements AutoCloseable {
  private final RedissonClient redisson;
  private final LockStore store;

  RedissonPeer(LockStore store, Consumer<Config> servers) {
    this.store = store;
    var config = new Config().setCodec(StringCodec.INSTANCE).setNettyThreads(2).setThreads(2);
    // So long that only a message can wake a waiter within the test.
    servers.accept(config.setLockWatchdogTimeout(LONG));
    redisson = Redisson.create(config);
  }

  void excludesAndWakesBothWays(String key) {
    bothWays(EXCLUSIVE, redisson.getLock(key));
    RReadWriteLock readWrite = redisson.getReadWriteLock(key);
    bothWays(WRITE, readWrite.writeLock());
    bothWays(WRITE, readWrite.readLock());
    bothWays(READ, readWrite.writeLock());
  }

  void sharesAReadLockWhoeverLeavesFirst(String key) {
    RReadWriteLock theirs = redisson.getReadWriteLock(key);
    Claim ours = take(store, claim(READ, key));
    assertThat(theirs.readLock().tryLock()).isTrue();
    theirs.readLock().unlock();
    assertThat(theirs.writeLock().tryLock()).isFalse();

    assertThat(theirs.readLock().tryLock()).isTrue();
    free(store, ours);
    assertThat(status(store.acquire(claim(WRITE, key)))).isEqualTo(BUSY);
    theirs.readLock().unlock();
    free(store, take(store, claim(WRITE, key)));
  }

  void isListedAndEvictedAsForeign(String key) {
    RReadWriteLock readWrite = redisson.getReadWriteLock(key);
    for (RLock lock : List.of(redisson.getLock(key), readWrite.readLock(), readWrite.writeLock())) {
      lock.lock(LONG, TimeUnit.MILLISECONDS);
      StoredLock shown = store.admin().locks(List.of(key)).get(0);

      assertThat(shown.holder).startsWith(redisson.getId());
      assertThat(store.admin().evict(shown)).isTrue();
      assertThat(lock.isLocked()).isFalse();
    }
  }

  @Override
  public void close() {
    redisson.shutdown();
  }

  private void bothWays(LockType type, RLock theirs) {
    long thread = 1;
    Claim ours = take(store, claim(type, theirs.getName()));
    assertThat(theirs.tryLock()).isFalse();
    eventually().until(() -> listeners(ours) == 0);
    var theirTurn = theirs.lockAsync(thread).toCompletableFuture();
    eventually().until(() -> listeners(ours) == 1);
    assertThat(theirTurn).isNotDone();
    free(store, ours);
    theirTurn.orTimeout(60, TimeUnit.SECONDS).join();

    Claim next = claim(type, theirs.getName());
    assertThat(store.acquire(next).join().holder).startsWith(redisson.getId());
    var wakeUps = new AtomicInteger();
    LockStore.Watch watch = store.watch(next, wakeUps::incrementAndGet);
    eventually().until(() -> wakeUps.get() == 1);
    theirs.unlockAsync(thread).toCompletableFuture().join();
    eventually().until(() -> wakeUps.get() > 1);
    watch.cancel();
    free(store, take(store, next));
  }

  private long listeners(Claim claim) {
    String channel = new KeyNames(false, false).channel(claim);
    return redisson.getConfig().isClusterConfig()
        ? redisson.getShardedTopic(channel).countSubscribers()
        : redisson.getTopic(channel).countSubscribers();
  }
}
