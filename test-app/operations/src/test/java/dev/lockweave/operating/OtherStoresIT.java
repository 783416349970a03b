package dev.lockweave.operating;

import dev.lockweave.harness.DatabaseServer;
import dev.lockweave.harness.MariaDbServer;
import dev.lockweave.harness.PostgresServer;
import dev.lockweave.harness.RedisCluster;
import dev.lockweave.harness.RedisSentinels;
import dev.lockweave.harness.RedisServer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("all")
class OtherStoresIT {
  @Test
  void aStuckCallIsFoundAndFreedOnACluster() {
    try (RedisCluster cluster = RedisCluster.start()) {
      runScenario("{redisson: " + cluster.redisson() + ", " + Deployment.LONG_TIMEOUT + "}");
    }
  }

  @Test
  void aStuckCallIsFoundAndFreedOnPostgres() {
    try (DatabaseServer database = PostgresServer.start()) {
      runScenario(database.store().replaceFirst("}$", ", " + Deployment.LONG_TIMEOUT + "}"));
    }
  }

  @Test
  void aStuckCallIsFoundAndFreedOnMariaDb() {
    try (DatabaseServer database = MariaDbServer.start()) {
      runScenario(database.store().replaceFirst("}$", ", " + Deployment.LONG_TIMEOUT + "}"));
    }
  }

  @Test
  void aStuckCallIsFoundAndFreedBehindSentinel() {
    try (RedisSentinels sentinels = RedisSentinels.start(1)) {
      runScenario("{redisson: " + sentinels.redisson() + ", " + Deployment.LONG_TIMEOUT + "}");
    }
  }

  @Test
  void aStuckCallIsFoundAndFreedOnAQuorum() {
    try (RedisServer one = RedisServer.start();
        RedisServer two = RedisServer.start();
        RedisServer three = RedisServer.start()) {
      runScenario(
          "{quorum: ['%s', '%s', '%s'], %s}"
              .formatted(one.url(), two.url(), three.url(), Deployment.LONG_TIMEOUT));
    }
  }

  private static void runScenario(String store) {
    try (Deployment deployment = new Deployment(store)) {
      StuckCallScenario.findsAndFreesAStuckCall(deployment, deployment.node(), deployment.node());
    }
  }
}
