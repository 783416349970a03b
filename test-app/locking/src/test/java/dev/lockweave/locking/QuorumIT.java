package dev.lockweave.locking;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.RedisServer;
import dev.lockweave.locking.AppNode.Command;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class QuorumIT extends BasicStoreContract {
  @AutoClose private final RedisServer first = RedisServer.start();
  @AutoClose private final RedisServer second = RedisServer.start();
  @AutoClose private final RedisServer third = RedisServer.start();

  @Override
  String store() {
    return "{quorum: ['%s', '%s', '%s']}".formatted(first.url(), second.url(), third.url());
  }

  @Test
  void callsGoOnOneAtATimeWhileAServerIsFrozen() {
    Command holder = a.enter("exclusive", "held");
    second.freeze();
    try {
      assertThat(race("exclusive", "frozen", "frozen").maxConcurrent()).isEqualTo(1);
      assertThat(b.callAndFinish("noWait", "held")).startsWith(BUSY);
      assertThat(holder.finish()).isEqualTo(RAN);
    } finally {
      second.thaw();
    }
  }
}
