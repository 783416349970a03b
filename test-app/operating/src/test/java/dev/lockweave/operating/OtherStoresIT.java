package dev.lockweave.operating;

import dev.lockweave.harness.RedisCluster;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("all")
class OtherStoresIT {
  @Test
  void aStuckCallIsFoundAndFreedOnACluster() {
    try (RedisCluster cluster = RedisCluster.start()) {
      operate("{redisson: " + cluster.redisson() + "}");
    }
  }

  private static void operate(String store) {
    try (Plant plant = new Plant(store)) {
      EveryStore.findsAndFreesAStuckCall(plant, plant.node(), plant.node());
    }
  }
}
