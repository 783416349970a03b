package dev.lockweave.mixed;

import dev.lockweave.harness.RedisSentinels;
import org.junit.jupiter.api.AutoClose;

class SentinelIT extends RedisTypesContract {
  @AutoClose private final RedisSentinels redis = RedisSentinels.withoutFailover(1);

  @Override
  String store() {
    return "{redisson: %s, %s}".formatted(redis.redisson(), LONG_TIMEOUT);
  }
}
