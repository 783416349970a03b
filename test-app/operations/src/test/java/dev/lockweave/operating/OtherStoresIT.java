package dev.lockweave.operating;

import dev.lockweave.harness.DatabaseServer;
import dev.lockweave.harness.PostgresServer;
import dev.lockweave.harness.RedisCluster;
import dev.lockweave.harness.RedisServer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("all")
class OtherStoresIT {
  @Test
  void aStuckCallIsFoundAndFreedOnACluster() {
    try (RedisCluster cluster = RedisCluster.start()) {
      operate("{redisson: " + cluster.redisson() + ", " + Plant.PATIENT + "}");
    }
  }

  @Test
  void aStuckCallIsFoundAndFreedOnPostgres() {
    try (DatabaseServer database = PostgresServer.start()) {
      operate(database.store().replaceFirst("}$", ", " + Plant.PATIENT + "}"));
    }
  }

  @Test
  void aStuckCallIsFoundAndFreedOnAQuorum() {
    try (RedisServer one = RedisServer.start();
        RedisServer two = RedisServer.start();
        RedisServer three = RedisServer.start()) {
      operate(
          "{quorum: ['%s', '%s', '%s'], %s}"
              .formatted(one.url(), two.url(), three.url(), Plant.PATIENT));
    }
  }

  private static void operate(String store) {
    try (Plant plant = new Plant(store)) {
      EveryStore.findsAndFreesAStuckCall(plant, plant.node(), plant.node());
    }
  }
}
