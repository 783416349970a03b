package dev.lockweave.operating;

import static dev.lockweave.operating.Plant.eventually;
import static dev.lockweave.operating.Plant.json;
import static dev.lockweave.operating.Plant.objects;
import static org.assertj.core.api.Assertions.assertThat;

import com.grack.nanojson.JsonObject;
import dev.lockweave.harness.Child;
import java.util.List;

/** What an operator does about a stuck call, which must work alike on every store. */
final class EveryStore {
  private EveryStore() {}

  static void findsAndFreesAStuckCall(Plant plant, Node stuck, Node waiter) {
    stuck.hold("picker", "reserve", "sku-1");
    waiter.order("next", "pass", "reserve", "sku-1");

    eventually(
        () -> {
          List<JsonObject> locks = plant.locks("--key", "sku-1");
          assertThat(locks).hasSize(1);
          JsonObject lock = locks.get(0);
          assertThat(lock)
              .containsEntry("key", "lockweave:stock:sku-1")
              .containsEntry("rule", "stock")
              .containsEntry("pid", stuck.pid())
              .containsEntry("thread", "picker")
              .containsEntry("foreign", false);
          assertThat(lock.getString("host")).isNotBlank();
          assertThat(lock.getArray("stack"))
              .anyMatch(frame -> frame.toString().contains("Depot.waitForCarrier"));
          assertThat(lock.getLong("ageMillis")).isGreaterThan(200);
          assertThat(lock.getLong("ttlMillis")).isBetween(1L, 30_000L);
        });
    eventually(
        () ->
            assertThat(objects(json(plant.run("nodes", "--json").awaitSuccess()), "nodes"))
                .extracting(node -> node.getString("pid"))
                .containsExactlyInAnyOrder(stuck.pid(), waiter.pid()));

    Child release = plant.run("release", "lockweave:stock:sku-1", "--yes").awaitSuccess();

    assertThat(release.stdout())
        .last()
        .asString()
        .startsWith("Released lockweave:stock:sku-1 from thread 'picker'");
    assertThat(waiter.saw("next", "ended")).endsWith("well");
    assertThat(stuck.logged("lost the lock lockweave:stock:sku-1"))
        .contains("an operator released it");
    assertThat(stuck.end("picker")).contains("LockLostException");
  }
}
