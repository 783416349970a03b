package dev.lockweave.operating;

import static dev.lockweave.operating.Deployment.HOSTILE_TEXT;
import static dev.lockweave.operating.Deployment.eventually;
import static dev.lockweave.operating.Deployment.json;
import static dev.lockweave.operating.Deployment.objects;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.grack.nanojson.JsonObject;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.Ports;
import dev.lockweave.harness.RedisServer;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class CommandsIT {
  private static final String READERS =
      "  - {method: com.acme.depot.Warehouse#browse, name: shelf, key: shelf, type: read}";

  private final RedisServer redis = RedisServer.start("rename-command KEYS \"\"");
  private final Deployment deployment = new Deployment(redis);
  private final AppNode one = deployment.node(READERS, jvm -> jvm.env("DEBIT_WAIT", "2s"));
  private final AppNode two = deployment.node(READERS, jvm -> jvm.env("STOCK_KEY", "#p0"));

  @AfterAll
  void close() {
    deployment.close();
    redis.close();
  }

  @Test
  void aStuckCallIsFoundWithItsStackAndFreed() {
    StuckCallScenario.findsAndFreesAStuckCall(deployment, one, two);
  }

  @Test
  void locksShowsEveryHolderAndKeepsUsersTextAsText() {
    one.hold(HOSTILE_TEXT, "ship", HOSTILE_TEXT);
    one.hold("reader-1", "browse", "top");
    two.hold("reader-2", "browse", "top");
    redis.jedis().hset("lockweave:account:7", "0e4f6c1a-5d2b-4f7e-9a10-3c8d2b6e7f01:42", "1");
    redis.jedis().hset("unrelated", "count", "1");

    List<String> table = deployment.run("locks").awaitSuccess().stdout();

    assertThat(table.get(0)).matches("KEY +RULE +HOST +PID +THREAD +AGE +TTL");
    assertThat(table)
        .hasSize(5)
        .noneMatch(line -> line.contains("\u001b"))
        .anyMatch(
            line -> line.matches("lockweave:account:7 +account +foreign +- +0e4f\\S+:42 +- +none"))
        .anyMatch(
            line ->
                line.matches(
                    "lockweave:shelf:top +shelf +\\S+ +" + two.pid() + " +reader-2 +\\S+s +\\S+s"));
    assertThat(deployment.locks("--name", "shipment"))
        .extracting(lock -> lock.getString("key"), lock -> lock.getString("thread"))
        .containsExactly(tuple("lockweave:shipment:" + HOSTILE_TEXT, HOSTILE_TEXT));
    assertThat(
            deployment
                .run("release", "lockweave:account:7", "--yes", "--holder", "another")
                .awaitExit())
        .isEqualTo(1);
    Child release =
        deployment.run("release", "lockweave:account:7", "--yes", "--json").awaitSuccess();
    assertThat(objects(json(release), "locks").get(0))
        .containsEntry("released", true)
        .containsEntry("foreign", true);
    assertThat(redis.jedis().exists("lockweave:account:7")).isFalse();
    one.end(HOSTILE_TEXT);
    one.end("reader-1");
    two.end("reader-2");
  }

  @Test
  void aBusyCallIsToldWhoHoldsItsLock() {
    one.hold("teller", "debit", "busy");

    assertThat(two.call("late", "debit", "busy"))
        .contains("LockBusyException", "thread 'teller' of pid " + one.pid());
    one.end("teller");
  }

  @Test
  void releaseSparesAHolderOtherThanTheOneItShowed() {
    one.hold("first", "ship", "a\nb");
    String key = "lockweave:shipment:a\\" + "u000ab";
    Child release = deployment.start("release", key);
    release.awaitLine("[y/N]");
    assertThat(release.stdout()).anyMatch(line -> line.contains("first"));
    one.end("first");
    two.hold("second", "ship", "a\nb");

    assertThat(release.ask("y")).contains("Not released", "no longer holds it");
    assertThat(release.awaitExit()).isEqualTo(1);
    assertThat(deployment.run("release", key).awaitExit()).as("with no answer").isEqualTo(1);
    assertThat(one.call("third", "ship", "a\nb")).contains("LockBusyException");
    two.end("second");
  }

  @Test
  void releaseLeavesTheApplicationsOwnDataAlone() {
    redis.jedis().hset("cart:1", "apples", "1");

    Child release = deployment.run("release", "cart:1", "--yes");

    assertThat(release.awaitExit()).isEqualTo(1);
    assertThat(release.stderr()).singleElement().asString().startsWith("Nobody holds cart:1.");
    assertThat(redis.jedis().hgetAll("cart:1")).isEqualTo(Map.of("apples", "1"));
  }

  @Test
  void nodesShowsEachRuleWithItsMethodsAndCounts() {
    // Observed calls do not wait for the agent's connection; enforced ones do.
    one.call("connected", "debit", "one");
    two.call("connected", "debit", "two");
    one.hold("refund-1", "refund", "order-9");
    eventually(
        () ->
            assertThat(redis.jedis().exists("lockweave-observe:lockweave:refund:order-9"))
                .isTrue());
    two.call("refund-2", "refund", "order-9");
    two.awaitLogLine("held back a call on lockweave:refund:order-9");
    one.end("refund-1");

    eventually(() -> assertRulesAndCounts(deployment.run("nodes").awaitSuccess().stdout()));
  }

  private void assertRulesAndCounts(List<String> lines) {
    assertThat(lines)
        .anyMatch(line -> line.matches("\\S+  pid " + one.pid() + "  Lockweave \\d+\\.\\d+.*"))
        .anyMatch(
            line ->
                line.matches(
                    "refund +observe( +0){5} +1 +1 +lockweave:refund:<order> \\(exclusive\\)"))
        .anyMatch(line -> line.matches("shipment +enforce .*"))
        .anyMatch(line -> line.startsWith("    com.acme.depot.Warehouse#ship("))
        .contains("    matches no method so far", "    1 of its 2 rules unmatched so far")
        .endsWith("2 nodes, no disagreement.");
  }

  @Test
  void aNodeThatKeysALockDifferentlyIsReportedUntilItExits() {
    AppNode misconfigured = deployment.node("", jvm -> jvm.env("STOCK_KEY", "sku.toUpperCase()"));

    assertThat(misconfigured.awaitLogLine("Nodes disagree"))
        .contains("'stock'", "pid " + misconfigured.pid(), "<sku.toUpperCase()>");
    assertThat(one.awaitLogLine("Nodes disagree"))
        .contains("lockweave:stock:<sku> ", "pid " + misconfigured.pid());
    Child nodes = deployment.run("nodes", "--json");
    assertThat(nodes.awaitExit()).isEqualTo(1);
    assertThat(objects(json(nodes), "disagreements"))
        .extracting(each -> each.getString("lock"))
        .containsExactly("stock");

    misconfigured.jvm().closeInput().awaitSuccess();
    assertThat(redis.jedis().hlen("lockweave_nodes:all")).isEqualTo(2);
    assertThat(one.jvm().stderr()).filteredOn(line -> line.contains("Nodes disagree")).hasSize(1);
  }

  @Test
  void theTimeOutOfTwoCallsThatWaitForEachOtherNamesTheCycle() {
    one.send("ab", "nest", "debit", "a", "b");
    one.send("ba", "nest", "debit", "b", "a");

    assertThat(List.of(one.awaitEvent("ab", "ended"), one.awaitEvent("ba", "ended")))
        .filteredOn(outcome -> !outcome.endsWith("well"))
        .isNotEmpty()
        .allSatisfy(
            outcome ->
                assertThat(outcome)
                    .contains(
                        "LockBusyException",
                        "thread 'ab' holds lockweave:account:a and waits for lockweave:account:b",
                        "thread 'ba' holds lockweave:account:b and waits for lockweave:account:a"));
  }

  @Test
  void aDeadlockAcrossNodesIsNamedAsACycleUntilOneOfItsLocksIsReleased() {
    StuckCallScenario.deadlock(one, two);

    for (AppNode node : List.of(one, two)) {
      assertThat(node.awaitLogLine("waits for lockweave:stock:kettle"))
          .contains(
              "Deadlock cycle", "'checkout' of pid " + one.pid(), "'reorder' of pid " + two.pid());
    }
    assertThat(deployment.run("locks").awaitSuccess().stdout())
        .contains("Deadlock cycle:")
        .anyMatch(
            line ->
                line.matches(
                    "    waiting \\S+s: thread 'reorder' of pid " + two.pid() + " on \\S+"))
        .anyMatch(
            line ->
                line.matches(
                    "    thread 'checkout' of pid "
                        + one.pid()
                        + " on \\S+ holds lockweave:stock:kettle and waits for lockweave:stock:toaster"));

    deployment.run("release", "lockweave:stock:kettle", "--yes").awaitSuccess();
    assertThat(json(deployment.run("locks", "--json")).getArray("deadlocks")).isEmpty();
    assertThat(two.awaitEvent("reorder", "ended")).endsWith("well");
    assertThat(one.awaitEvent("checkout", "ended")).contains("LockLostException");
  }

  @Test
  void aNodeListsABoundedNumberOfWaitersAndAHotKeyHidesNoOther() {
    one.hold("batch", "reserveAll", "1001..1002");
    IntStream.range(0, 300)
        .forEach(i -> two.send("hot-" + i + "-thread", "call", "reserve", "sku-1001"));
    two.send("lone", "call", "reserve", "sku-1002");

    eventually(
        () ->
            assertThat(deployment.locks("--key", "sku-100"))
                .extracting(lock -> lock.getInt("waiting"), lock -> lock.getArray("waiters").size())
                .containsExactlyInAnyOrder(tuple(300, 10), tuple(1, 1)));
    one.end("batch");
    awaitEnds(two, "hot-", 300);

    one.hold("larger-batch", "reserveAll", "2001..2300");
    IntStream.rangeClosed(2001, 2300)
        .forEach(i -> two.send("spread-" + i, "call", "reserve", "sku-" + i));
    eventually(
        () -> {
          JsonObject report = json(deployment.run("locks", "--json", "--key", "sku-2"));
          assertThat(report.getInt("unlistedWaiters")).isEqualTo(100);
          assertThat(objects(report, "locks"))
              .hasSize(300)
              .filteredOn(lock -> lock.getInt("waiting") == 1)
              .hasSize(200);
        });
    one.end("larger-batch");
    awaitEnds(two, "spread-", 300);
    eventually(
        () ->
            assertThat(redis.jedis().hvals("lockweave_nodes:all"))
                .allMatch(status -> status.contains("\"waiters\":[]")));
  }

  private static void awaitEnds(AppNode node, String threads, int count) {
    eventually(
        () ->
            assertThat(node.jvm().stdout())
                .filteredOn(line -> line.startsWith(threads) && line.endsWith("ended well"))
                .hasSize(count));
  }

  @Test
  void nodesShowsSkippedCallsAndWhatAWildcardRuleObservedForEachMethod() {
    one.hold("stocker", "restock", "sku-1");
    two.send("repeats", "call", "restock", "sku-1", "sku-1", "sku-1");
    two.awaitEvent("repeats", "ended well");
    two.hold("returned", "accept", "order-1");
    two.call("returned-again", "accept", "order-1");
    two.send("keyless", "callWithNull", "reject");
    one.end("stocker");
    two.end("returned");

    assertThat(two.awaitLogLine("held back a call on lockweave:returns:order-1"))
        .contains("Returns#accept");
    assertThat(two.awaitLogLine("skipped a call"))
        .contains("Warehouse#restock", "lockweave:restock:sku-1");
    eventually(
        () ->
            assertThat(deployment.run("nodes").stdout())
                .contains("    skipped calls: 3")
                .anyMatch(line -> line.matches(".*Returns#accept.*: 2 observed, 1 overlapped"))
                .anyMatch(line -> line.matches(".*Returns#reject.*: 0 observed, 1 would fail")));
    assertThat(two.jvm().stderr()).filteredOn(line -> line.contains("skipped a call")).hasSize(1);
  }

  @Test
  void aStoreThatIsDownIsOneLineWithNoPassword() {
    try (Deployment unreachable = new Deployment("redis://:hunter2@127.0.0.1:" + Ports.free())) {
      Child locks = unreachable.run("locks");

      assertThat(locks.awaitExit()).isEqualTo(1);
      assertThat(locks.stdout()).isEmpty();
      assertThat(locks.stderr())
          .singleElement()
          .asString()
          .contains("127.0.0.1")
          .doesNotContain("hunter2");
    }
  }

  @Test
  void aLocalStoreIsNotPassedOffAsAnEmptyOne() {
    try (Deployment local = new Deployment("local")) {
      Child nodes = local.run("nodes");

      assertThat(nodes.awaitExit()).isEqualTo(1);
      assertThat(nodes.stderr()).singleElement().asString().contains("store: local");
    }
  }
}
