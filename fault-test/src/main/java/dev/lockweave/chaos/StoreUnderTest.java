package dev.lockweave.chaos;

import dev.lockweave.harness.MariaDbServer;
import dev.lockweave.harness.PostgresServer;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;

/**
 * A running store, and what can go wrong with it.
 *
 * @param settings the fields of {@code store} in each worker's rules
 * @param redissonConfig each worker's configuration for a plain Redisson client
 */
record StoreUnderTest(
    IntFunction<String> settings,
    IntFunction<String> redissonConfig,
    List<CallKind> kinds,
    Function<WorkerFleet, List<Fault>> faults,
    List<Runnable> stops)
    implements AutoCloseable {

  /** The stores to choose from. */
  enum Type {
    SINGLE,
    SENTINEL,
    CLUSTER,
    PROXY,
    QUORUM,
    POSTGRES,
    MARIADB;

    StoreUnderTest start() {
      return switch (this) {
        case SINGLE -> RedisStores.single();
        case SENTINEL -> FailoverStores.sentinel();
        case CLUSTER -> FailoverStores.cluster();
        case PROXY -> RedisStores.shardingProxy();
        case QUORUM -> RedisStores.quorum();
        case POSTGRES -> DatabaseStores.on(PostgresServer.start());
        case MARIADB -> DatabaseStores.on(MariaDbServer.start());
      };
    }
  }

  static String noRedisson(int worker) {
    throw new IllegalArgumentException("RLock runs on single, sentinel and cluster only");
  }

  @Override
  public void close() {
    stops.forEach(Runnable::run);
  }
}
