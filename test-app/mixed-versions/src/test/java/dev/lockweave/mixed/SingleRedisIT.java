package dev.lockweave.mixed;

import dev.lockweave.harness.RedisServer;
import org.junit.jupiter.api.AutoClose;

class SingleRedisIT extends RedisTypesContract {
  @AutoClose private final RedisServer redis = RedisServer.start();

  @Override
  String store() {
    return "{url: '%s', %s}".formatted(redis.url(), LONG_TIMEOUT);
  }
}
