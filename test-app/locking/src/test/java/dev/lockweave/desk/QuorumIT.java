package dev.lockweave.desk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.desk.Branch.Order;
import dev.lockweave.harness.RedisServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class QuorumIT extends SmallStoreContract {
  @AutoClose private final RedisServer first = RedisServer.start();
  @AutoClose private final RedisServer second = RedisServer.start();
  @AutoClose private final RedisServer third = RedisServer.start();

  @Override
  String store() {
    return "{quorum: ['%s', '%s', '%s']}".formatted(first.url(), second.url(), third.url());
  }

  @Test
  void callsGoOnOneAtATimeWhileAServerIsFrozen() {
    Order holder = a.enter("exclusive", "held");
    second.freeze();
    try {
      assertThat(race("exclusive", "frozen", "frozen").mostAtOnce()).isEqualTo(1);
      assertThat(b.pass("impatient", "held")).startsWith(BUSY);
      assertThat(holder.finish()).isEqualTo(RAN);
    } finally {
      second.thaw();
    }
  }
}
