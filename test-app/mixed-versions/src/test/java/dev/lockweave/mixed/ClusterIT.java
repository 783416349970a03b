package dev.lockweave.mixed;

import dev.lockweave.harness.RedisCluster;
import org.junit.jupiter.api.AutoClose;

class ClusterIT extends RedisTypesContract {
  @AutoClose private final RedisCluster redis = RedisCluster.start();

  @Override
  String store() {
    return "{redisson: %s, %s}".formatted(redis.redisson(), LONG_TIMEOUT);
  }
}
