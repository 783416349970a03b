package dev.lockweave.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.acme.oldlibraries.HandWrittenLocks;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jdk;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Project;
import dev.lockweave.harness.RedisCluster;
import dev.lockweave.harness.RedisServer;
import dev.lockweave.harness.Tools;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The agent beside the real jars of old Redisson releases, on the same keys. */
@Tag("all")
class OldRedissonIT {
  private static final Path LIBRARIES =
      Project.file("test-app/host-compatibility/target/old-libraries");

  /** Up to 3.8.0, Redisson's watchdog renews the hash and lets the reader's own key expire. */
  @Test
  void aReaderThatOutlastsItsWatchdogStillExcludesWriters() {
    Path redisson = Tools.home("jars").resolve("redisson-3.8.0.jar");
    try (var redis = RedisServer.start();
        Child app = start(redisson, "url: '" + redis.url() + "'", "single", redis)) {
      assertExcludedAndWoken(app, List.of(redis));
      app.ask("start-locking read 1");
      app.ask("await-lock read 1");
      await()
          .atMost(Child.PATIENCE)
          .pollInSameThread()
          .until(() -> redis.jedis().keys("*rwlock_timeout*").isEmpty());

      assertThat(app.ask("call read 1")).isEqualTo("true");
      assertThat(app.ask("call write 1")).isEqualTo("false");
      app.ask("unlock read 1");
      assertThat(app.ask("call write 1")).isEqualTo("true");
    }
  }

  /** Before 3.22, Redisson waits on a plain channel although the cluster has shard channels. */
  @Test
  void aWaiterOnAClusterIsWoken() {
    Path redisson = LIBRARIES.resolve("redisson-3.16.8.jar");
    try (var cluster = RedisCluster.start();
        Child app =
            start(redisson, "redisson: " + cluster.redisson(), "cluster", cluster.nodes().get(0))) {
      assertExcludedAndWoken(app, cluster.nodes());
    }
  }

  /** The agent's lease is so long that only a message can wake Redisson's waiter in time. */
  private static void assertExcludedAndWoken(Child app, List<RedisServer> servers) {
    for (String type : List.of("exclusive", "write")) {
      String lock = " " + type + " 2";
      app.ask("enter-method" + lock);
      assertThat(app.ask("try-lock" + lock)).isEqualTo("false");
      app.ask("start-locking" + lock);
      String channels = type.equals("write") ? "redisson_rwlock:*" : "redisson_lock__channel:*";
      await()
          .atMost(Child.PATIENCE)
          .pollInSameThread()
          .until(
              () -> servers.stream().anyMatch(s -> !s.jedis().pubsubChannels(channels).isEmpty()));

      app.ask("leave-method" + lock);

      app.ask("await-lock" + lock);
      assertThat(app.ask("call" + lock)).isEqualTo("false");
      app.ask("unlock" + lock);
      assertThat(app.ask("call" + lock)).isEqualTo("true");
    }
  }

  /** Redisson 3.8.0 starts on no later Java. Its jar hides the one among the other libraries. */
  private static Child start(Path redisson, String store, String topology, RedisServer server) {
    String rules =
        """
        store: {%s, timeout: 60s}
        watchdog: 10m
        defaults: {wait: 0s}
        rules:
          - {method: '%2$s#exclusive', name: exclusive, key: 'args[0]', on-busy: {return: false}}
          - {method: '%2$s#read', type: read, name: doc, key: 'args[0]', on-busy: {return: false}}
          - {method: '%2$s#write', type: write, name: doc, key: 'args[0]', on-busy: {return: false}}
        """;
    return Jvm.main(HandWrittenLocks.class)
        .on(Jdk.JAVA_8)
        .classPath(redisson, LIBRARIES.resolve("*"))
        .rules(rules.formatted(store, HandWrittenLocks.class.getName()))
        .args(topology, server.url(), 9000)
        .start();
  }
}
