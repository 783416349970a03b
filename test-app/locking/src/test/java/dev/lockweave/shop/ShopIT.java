package dev.lockweave.shop;

import static org.assertj.core.api.Assertions.assertThat;

import com.acme.shop.Shop;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.DatabaseServer;
import dev.lockweave.harness.Jdk;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Ports;
import dev.lockweave.harness.PostgresServer;
import dev.lockweave.harness.Project;
import dev.lockweave.harness.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The main job, as scripts/demo shows it. */
class ShopIT {
  private static final int STOCK = 100;

  @AutoClose private static final RedisServer REDIS = RedisServer.start();
  @TempDir private Path warehouse;

  @Test
  void withoutTheAgentTwoShopsOversell() throws IOException {
    assertThat(soldBy(shop(), shop())).isGreaterThan(STOCK);
  }

  @Test
  void aLockWithinEachJvmIsNotEnough() throws IOException {
    assertThat(soldBy(lockedShop("local"), lockedShop("local"))).isGreaterThan(STOCK);
  }

  @Test
  void withTheAgentTwoShopsSellExactlyTheStock() throws IOException {
    assertThat(soldBy(lockedShop(REDIS.url()), lockedShop(REDIS.url()))).isEqualTo(STOCK);
    assertThat(REDIS.jedis().exists("lockweave:stock:kettle")).isFalse();
  }

  @Test
  @Tag("all")
  void aShopOnJava8AndOneOnJava25ExcludeEachOther() throws IOException {
    Jvm oldest = lockedShop(REDIS.url()).on(Jdk.JAVA_8);
    Jvm newest = lockedShop(REDIS.url()).on(Jdk.JAVA_25);
    assertThat(soldBy(oldest, newest)).isEqualTo(STOCK);
  }

  @Test
  void twoShopsOnAQuorumWithOneServerDeadSellExactlyTheStock() throws IOException {
    try (var second = RedisServer.start()) {
      Jvm shop =
          shop()
              .agent(Project.file("agent-config-examples/store-quorum.yaml"))
              .env("REDIS_1", REDIS.url())
              .env("REDIS_2", second.url())
              .env("REDIS_3", "redis://127.0.0.1:" + Ports.free())
              .env("REDIS_TIMEOUT", "30s");
      assertThat(soldBy(shop, shop)).isEqualTo(STOCK);
    }
  }

  @Test
  @Tag("all")
  void shopsOnJava8And25SellExactlyTheStockWithTheirLocksInADatabase() throws IOException {
    try (var database = PostgresServer.start()) {
      assertThat(soldBy(shopOn(database).on(Jdk.JAVA_8), shopOn(database).on(Jdk.JAVA_25)))
          .isEqualTo(STOCK);
    }
  }

  private Jvm shopOn(DatabaseServer database) {
    return shop()
        .agent(Project.file("agent-config-examples/store-database.yaml"))
        .env("DB_URL", database.url())
        .env("DB_USER", DatabaseServer.USER)
        .env("DB_PASSWORD", DatabaseServer.PASSWORD)
        .env("DB_DRIVER", database.driver())
        .env("DB_TIMEOUT", "30s");
  }

  private Jvm shop() {
    return Jvm.main(Shop.class).args(warehouse, "kettle", 2);
  }

  private Jvm lockedShop(String store) {
    return shop().agent(Project.file("agent-config-examples/shop.yaml")).env("REDIS_URL", store);
  }

  private int soldBy(Jvm one, Jvm other) throws IOException {
    Files.writeString(warehouse.resolve("kettle"), String.valueOf(STOCK));
    try (Child first = one.start();
        Child second = other.start()) {
      return Integer.parseInt(first.awaitSuccess().nextLine())
          + Integer.parseInt(second.awaitSuccess().nextLine());
    }
  }
}
