package dev.lockweave.store.redis;

import dev.lockweave.harness.RedisServer;
import dev.lockweave.harness.Tools;
import org.junit.jupiter.api.Tag;

@Tag("all")
class ValkeyTest extends RedisStoreTest {
  @Override
  RedisServer server() {
    return RedisServer.start(Tools.program("valkey", "valkey-server"));
  }
}
