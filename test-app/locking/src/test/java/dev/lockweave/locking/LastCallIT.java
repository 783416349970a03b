package dev.lockweave.locking;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.acme.app.ShortLivedApp;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.FaultProxy;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.RedisServer;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No lock is left by a JVM that exits at once, or by a call that runs out of memory. */
class LastCallIT {
  @AutoClose private final RedisServer redis = RedisServer.start();

  @ParameterizedTest
  @ValueSource(strings = {"return", "exit"})
  void aJvmThatExitsRightAfterACallLeavesNoLock(String ending) {
    try (FaultProxy link = FaultProxy.to(redis.port())) {
      link.delay(Duration.ofMillis(20));
      app(link.url(), "10m").args(ending).run().awaitSuccess();
      assertThat(redis.jedis().keys("lockweave:work:*")).isEmpty();
    }
  }

  /** The error may strike while the release is being sent, and the lease then runs out. */
  @Test
  void theLockOfABodyThatFillsTheHeapIsNotRenewed() {
    try (Child app = app(redis.url(), "9s").options("-Xmx48m").args("full-heap").start()) {
      app.awaitLine("ran out");
      await().atMost(Child.PATIENCE).until(() -> redis.jedis().keys("lockweave:work:*").isEmpty());
      assertThat(app.isAlive()).isTrue();
    }
  }

  private static Jvm app(String url, String watchdog) {
    return Jvm.main(ShortLivedApp.class)
        .rules(
            """
            store: {url: '%s', timeout: 30s}
            watchdog: %s
            rules:
              - {method: com.acme.app.ShortLivedApp#work, name: work, key: 'args[0]', wait: 1m}
            """
                .formatted(url, watchdog));
  }
}
