package dev.lockweave.operating;

import static dev.lockweave.operating.Deployment.eventually;
import static dev.lockweave.operating.Deployment.json;
import static dev.lockweave.operating.Deployment.objects;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.grack.nanojson.JsonObject;
import dev.lockweave.harness.Child;
import java.util.List;

/** What an operator does about a stuck call, which must work alike on every store. */
final class StuckCallScenario {
  private StuckCallScenario() {}

  /** Leaves the threads {@code checkout} and {@code reorder} waiting for each other's lock. */
  static void deadlock(AppNode one, AppNode other) {
    one.send("checkout", "holdThenCall", "reserve", "kettle", "reserve", "toaster");
    other.send("reorder", "holdThenCall", "reserve", "toaster", "reserve", "kettle");
    one.awaitEvent("checkout", "entered");
    other.awaitEvent("reorder", "entered");
    one.send("checkout", "end");
    other.send("reorder", "end");
  }

  static void findsAndFreesAStuckCall(Deployment deployment, AppNode stuck, AppNode waiter) {
    stuck.hold("picker", "reserve", "sku-1");
    waiter.send("next", "call", "reserve", "sku-1");

    eventually(
        () -> {
          List<JsonObject> locks = deployment.locks("--key", "sku-1");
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
              .anyMatch(frame -> frame.toString().contains("CommandLoop.waitUntilEnded"));
          assertThat(objects(lock, "waiters"))
              .extracting(each -> each.getString("pid"), each -> each.getString("thread"))
              .containsExactly(tuple(waiter.pid(), "next"));
          assertThat(lock.getLong("ageMillis")).isGreaterThan(200);
          assertThat(lock.getLong("ttlMillis")).isBetween(1L, 30_000L);
        });
    eventually(
        () ->
            assertThat(objects(json(deployment.run("nodes", "--json").awaitSuccess()), "nodes"))
                .extracting(node -> node.getString("pid"))
                .containsExactlyInAnyOrder(stuck.pid(), waiter.pid()));

    int console = deployment.console().getPort();
    eventually(
        () ->
            assertThat(Http.get(console, "/state.json?search=SKU-1"))
                .contains("\"matches\":1,", "\"thread\":\"picker\"", "\"thread\":\"next\""));

    Child release = deployment.run("release", "lockweave:stock:sku-1", "--yes").awaitSuccess();

    assertThat(release.stdout())
        .last()
        .asString()
        .startsWith("Released lockweave:stock:sku-1 from thread 'picker'");
    assertThat(waiter.awaitEvent("next", "ended")).endsWith("well");
    assertThat(stuck.awaitLogLine("lost the lock lockweave:stock:sku-1"))
        .contains("an operator released it");
    assertThat(stuck.end("picker")).contains("LockLostException");
  }
}
