package dev.lockweave.bench;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.acme.bench.Order;
import com.baomidou.lock.LockInfo;
import com.baomidou.lock.LockTemplate;
import com.baomidou.lock.executor.RedisTemplateLockExecutor;
import com.baomidou.lock.spring.boot.autoconfigure.Lock4jProperties;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import net.javacrumbs.shedlock.core.DefaultLockingTaskExecutor;
import net.javacrumbs.shedlock.core.LockConfiguration;
import net.javacrumbs.shedlock.provider.redis.spring.RedisLockProvider;
import org.redisson.Redisson;
import org.redisson.api.RLock;
import org.redisson.api.RPermitExpirableSemaphore;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.StringCodec;
import org.redisson.config.Config;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.integration.redis.util.RedisLockRegistry;
import org.springframework.integration.redis.util.RedisLockRegistry.RedisLockType;
import org.springframework.util.function.SingletonSupplier;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.params.SetParams;

/**
 * Other libraries' locks, each used in its cheapest way: called directly, with a ready-made key and
 * a fixed lease that needs no renewal.
 */
final class PeerLocks {
  /** As in rules.yaml. */
  static final int PERMITS = 4;

  private static final Duration LEASE = Duration.ofMinutes(5);
  private static final long LEASE_MILLIS = LEASE.toMillis();

  private final SingletonSupplier<RedissonClient> redisson;
  private final SingletonSupplier<LettuceConnectionFactory> lettuce;
  private final Deque<Jedis> idleJedis = new ConcurrentLinkedDeque<>();
  private final List<String> urls;
  final URI url;

  PeerLocks(String url, boolean cluster) {
    urls = List.of(url.split(" "));
    this.url = URI.create(urls.get(0));
    redisson = SingletonSupplier.of(() -> connectRedisson(urls.get(0), cluster));
    lettuce = SingletonSupplier.of(this::connectLettuce);
  }

  LockedRunner rlock() {
    return withFixedLease(order -> redisson.obtain().getLock(order.id()));
  }

  LockedRunner fair() {
    return withFixedLease(order -> redisson.obtain().getFairLock(order.id()));
  }

  LockedRunner read() {
    return withRetry(order -> redisson.obtain().getReadWriteLock(order.id()).readLock());
  }

  LockedRunner write() {
    return withRetry(order -> redisson.obtain().getReadWriteLock(order.id()).writeLock());
  }

  LockedRunner multi() {
    RedissonClient client = redisson.obtain();
    // With a fixed lease a multi-lock sets each key's expiry a second time, so it gets none.
    return locked(
        order ->
            client.getMultiLock(order.ids().stream().map(client::getLock).toArray(RLock[]::new)));
  }

  /** One key on each server of a quorum. */
  LockedRunner multiAcrossServers() {
    List<RedissonClient> clients = urls.stream().map(each -> connectRedisson(each, false)).toList();
    return locked(
        order ->
            clients
                .get(0)
                .getMultiLock(
                    clients.stream()
                        .map(client -> client.getLock(order.id()))
                        .toArray(RLock[]::new)));
  }

  LockedRunner tryLock() {
    return (order, body) -> {
      RLock lock = redisson.obtain().getLock(order.id());
      if (lock.tryLock(LEASE_MILLIS, LEASE_MILLIS, MILLISECONDS)) {
        body.run();
      }
      if (lock.isHeldByCurrentThread()) {
        lock.unlock();
      }
    };
  }

  LockedRunner semaphore() {
    Map<String, RPermitExpirableSemaphore> semaphores = new ConcurrentHashMap<>();
    return (order, body) -> {
      var semaphore = semaphores.computeIfAbsent(order.id(), this::newSemaphore);
      String permit = semaphore.acquire(LEASE_MILLIS, MILLISECONDS);
      body.run();
      semaphore.release(permit);
    };
  }

  LockedRunner setIfAbsent() {
    return (order, body) -> {
      if (redisson.obtain().getBucket(order.id()).setIfAbsent("taken", LEASE)) {
        body.run();
      }
    };
  }

  /** On its RedisTemplate executor: its Redisson executor is {@link #tryLock()} with more steps. */
  LockedRunner lock4j(long retryMillis) {
    var properties = new Lock4jProperties();
    properties.setRetryInterval(retryMillis);
    var template = new LockTemplate();
    template.setProperties(properties);
    var redis = new StringRedisTemplate(lettuce.obtain());
    template.setExecutors(List.of(new RedisTemplateLockExecutor(redis, properties)));
    try {
      template.afterPropertiesSet();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
    return (order, body) -> {
      LockInfo lock = Objects.requireNonNull(template.lock(order.id(), LEASE_MILLIS, LEASE_MILLIS));
      body.run();
      template.releaseLock(lock);
    };
  }

  LockedRunner registry(RedisLockType type) {
    var registry = new RedisLockRegistry(lettuce.obtain(), type.name(), LEASE);
    registry.setRedisLockType(type);
    return locked(order -> registry.obtain(order.id()));
  }

  LockedRunner shedLock() {
    var executor = new DefaultLockingTaskExecutor(new RedisLockProvider(lettuce.obtain()));
    return (order, body) ->
        executor.executeWithLock(
            body, new LockConfiguration(Instant.now(), order.id(), LEASE, LEASE));
  }

  /** The cheapest possible lock, with no owner, renewal or wake-up. */
  LockedRunner setNx() {
    SetParams ifAbsent = SetParams.setParams().nx().px(LEASE_MILLIS);
    return (order, body) -> {
      Jedis jedis = borrowJedis();
      while (jedis.set(order.id(), "taken", ifAbsent) == null) {
        LockSupport.parkNanos(1_000_000);
      }
      body.run();
      jedis.del(order.id());
      idleJedis.push(jedis);
    };
  }

  LockedRunner onePing() {
    return (order, body) -> {
      Jedis jedis = borrowJedis();
      jedis.ping();
      body.run();
      idleJedis.push(jedis);
    };
  }

  LockedRunner inJvm() {
    Map<String, Lock> locks = new ConcurrentHashMap<>();
    return locked(order -> locks.computeIfAbsent(order.id(), id -> new ReentrantLock()));
  }

  private static LockedRunner withFixedLease(Function<Order, RLock> locks) {
    return (order, body) -> {
      RLock lock = locks.apply(order);
      lock.lock(LEASE_MILLIS, MILLISECONDS);
      body.run();
      lock.unlock();
    };
  }

  /**
   * A waiter for a read/write lock can miss the last release, and would then sleep until the lease
   * ends.
   */
  private static LockedRunner withRetry(Function<Order, RLock> locks) {
    return (order, body) -> {
      RLock lock = locks.apply(order);
      boolean held = false;
      while (!held) {
        held = lock.tryLock(1000, LEASE_MILLIS, MILLISECONDS);
      }
      body.run();
      lock.unlock();
    };
  }

  static LockedRunner locked(Function<Order, Lock> locks) {
    return (order, body) -> {
      Lock lock = locks.apply(order);
      lock.lock();
      body.run();
      lock.unlock();
    };
  }

  private RPermitExpirableSemaphore newSemaphore(String key) {
    var semaphore = redisson.obtain().getPermitExpirableSemaphore(key);
    semaphore.trySetPermits(PERMITS);
    return semaphore;
  }

  private Jedis borrowJedis() {
    Jedis idle = idleJedis.poll();
    return idle != null ? idle : new Jedis(url.getHost(), url.getPort(), (int) LEASE_MILLIS);
  }

  private static RedissonClient connectRedisson(String url, boolean cluster) {
    var config = new Config().setCodec(StringCodec.INSTANCE);
    config.setNettyThreads(Runtime.getRuntime().availableProcessors());
    if (cluster) {
      config.useClusterServers().addNodeAddress(url).setTimeout((int) LEASE_MILLIS);
    } else {
      config.useSingleServer().setAddress(url).setTimeout((int) LEASE_MILLIS);
    }
    return Redisson.create(config);
  }

  private LettuceConnectionFactory connectLettuce() {
    var factory = new LettuceConnectionFactory(url.getHost(), url.getPort());
    factory.afterPropertiesSet();
    return factory;
  }
}
