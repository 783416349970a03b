package dev.lockweave.chaos;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.List;
import java.util.concurrent.TimeUnit;
import org.redisson.Redisson;
import org.redisson.api.RLock;
import org.redisson.api.RedissonClient;
import org.redisson.client.RedisException;
import org.redisson.config.Config;

/** Redisson's lock as applications use it. A failed unlock counts as a report of loss. */
final class RedissonLockClient implements LockClient {
  private final RedissonClient redisson;
  private final boolean broken;

  /** A broken lock has too short a lease, tells nobody when it ran out, and leaks one key. */
  RedissonLockClient(String yaml, boolean broken) {
    Config config = Config.fromYAML(yaml);
    config.setLockWatchdogTimeout(WorkerSetup.LEASE.toMillis());
    this.redisson = Redisson.create(config);
    this.broken = broken;
  }

  /** The leak comes after the last fault, which could otherwise have cleared it away. */
  @Override
  public void stop() {
    if (broken) {
      redisson
          .getLock("lockweave:account:forgotten")
          .tryLockAsync(0, 1, TimeUnit.HOURS)
          .toCompletableFuture()
          .join();
    }
  }

  @Override
  public Outcome call(CallKind kind, List<Integer> keys, Runnable body) {
    RLock lock = redisson.getLock("lockweave:" + kind.lockName + ":" + keys.get(0));
    try {
      if (!lock.tryLock(WorkerSetup.WAIT.toMillis(), broken ? 20 : -1, MILLISECONDS)) {
        return Outcome.BUSY;
      }
    } catch (RedisException | InterruptedException e) {
      return Outcome.UNAVAILABLE;
    }
    body.run();
    try {
      lock.unlock();
      return Outcome.RAN;
    } catch (IllegalMonitorStateException | RedisException e) {
      return broken ? Outcome.RAN : Outcome.LOST;
    }
  }
}
