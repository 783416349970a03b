package dev.lockweave.mixed;

import dev.lockweave.harness.RedisServer;
import org.junit.jupiter.api.AutoClose;

class QuorumIT extends CommonTypesContract {
  @AutoClose private final RedisServer first = RedisServer.start();
  @AutoClose private final RedisServer second = RedisServer.start();
  @AutoClose private final RedisServer third = RedisServer.start();

  @Override
  String store() {
    return "{quorum: ['%s', '%s', '%s'], %s}"
        .formatted(first.url(), second.url(), third.url(), LONG_TIMEOUT);
  }
}
