package dev.lockweave.store.redis;

import dev.lockweave.harness.RedisServer;
import dev.lockweave.harness.Tools;
import org.junit.jupiter.api.Tag;

/** With the setting that makes it replicate scripts as Redis 4 does. */
@Tag("all")
class Redis6Test extends RedisStoreTest {
  @Override
  RedisServer server() {
    return RedisServer.start(Tools.program("redis6", "redis-server"), "lua-replicate-commands no");
  }
}
