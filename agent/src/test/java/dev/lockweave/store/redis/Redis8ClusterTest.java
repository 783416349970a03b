package dev.lockweave.store.redis;

import dev.lockweave.harness.RedisCluster;
import dev.lockweave.harness.Tools;
import org.junit.jupiter.api.Tag;

@Tag("all")
class Redis8ClusterTest extends ClusterTest {
  @Override
  RedisCluster cluster() {
    return RedisCluster.start(Tools.program("redis8", "redis-server"));
  }
}
