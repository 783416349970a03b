package dev.lockweave.monitoring.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonWriter;
import dev.lockweave.rules.RulesFile;
import dev.lockweave.store.Claim;
import dev.lockweave.store.ClaimTerms;
import dev.lockweave.store.LockType;
import dev.lockweave.store.local.LocalStore;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class LockListingTest {
  private static final long NOW = System.currentTimeMillis();
  private static final long MINUTE = 60_000;

  @AutoClose private final LocalStore store = new LocalStore();

  @Test
  void aCycleThroughThreeNodesIsNamedWithoutTheCallsThatOnlyQueueBehindIt() {
    hold("n1", "t1", "a");
    hold("n2", "t2", "b");
    hold("n3", "t3", "c");
    hold("n3", "late", "d");
    publish("n1", NOW, waiter("t1", "b", "a"));
    publish("n2", NOW, waiter("t2", "c", "b"), waiter("idle", "a"));
    publish("n3", NOW, waiter("late", "a", "d"), waiter("t3", "a", "c"));

    assertThat(list().deadlocks)
        .singleElement()
        .extracting(DeadlockCycle::steps)
        .isEqualTo(
            List.of(
                "thread 't3' of pid 1 on n3 holds lockweave:c and waits for lockweave:a",
                "thread 't1' of pid 1 on n1 holds lockweave:a and waits for lockweave:b",
                "thread 't2' of pid 1 on n2 holds lockweave:b and waits for lockweave:c"));
  }

  @Test
  void aListingOfOneKeyStillNamesTheCycleThatRunsThroughOthers() {
    hold("n1", "t1", "a");
    hold("n2", "t2", "b");
    hold("n2", "other", "c");
    publish("n1", NOW, waiter("t1", "b", "a"));
    publish("n2", NOW, waiter("t2", "a", "b"));

    LockListing listing = list("lockweave:a"::equals);

    assertThat(listing.locks).extracting(held -> held.lock.key).containsExactly("lockweave:a");
    assertThat(listing.deadlocks).hasSize(1);
  }

  @Test
  void aChainThatEndsInARunningCallIsNoDeadlock() {
    hold("n1", "t1", "a");
    hold("n2", "t2", "b");
    hold("n2", "running", "c");
    publish("n1", NOW, waiter("t1", "b", "a"));
    publish("n2", NOW, waiter("t2", "c", "b"));

    assertThat(list().deadlocks).isEmpty();
  }

  @Test
  void waitsThatFollowedEachOtherAreNoDeadlock() {
    hold("n1", "t1", "a");
    hold("n2", "t2", "b");
    JsonObject later = waiter("t2", "a", "b");
    later.put("since", NOW - 1000);
    publish("n1", NOW - 2000, waiter("t1", "b", "a"));
    publish("n2", NOW, later);
    assertThat(list().deadlocks).isEmpty();

    publish("n1", NOW, waiter("t1", "b", "a"));
    assertThat(list().deadlocks).hasSize(1);
  }

  @Test
  void aCycleIsNotNamedOnceTheStoreShowsThatOneOfItsLocksHasMovedOn() {
    hold("n1", "t1", "a");
    hold("n3", "t3", "b");
    publish("n1", NOW, waiter("t1", "b", "a"));
    publish("n2", NOW, waiter("t2", "a", "b"));

    assertThat(list().deadlocks).isEmpty();
  }

  @Test
  void aSemaphoreIsDeadlockedOnlyWhenEveryPermitIs() {
    hold("n1", "t1", "a");
    hold("n2", "t2", "pool");
    JsonObject wantsPermit = waiter("t1", "pool", "a");
    wantsPermit.put("rule", "two-permits");
    publish("n1", NOW, wantsPermit);
    publish("n2", NOW, waiter("t2", "a", "pool"));
    assertThat(list().deadlocks).isEmpty();

    publish("n2", NOW, waiter("t2", "a", "pool"), waiter("t3", "a", "pool"));
    assertThat(list().deadlocks).hasSize(1);
  }

  @Test
  void aCallThatHoldsMoreKeysThanItsNodeListsIsRecognisedByItsThread() {
    hold("n1", "t1", "a");
    hold("n2", "t2", "b");
    JsonObject batch = waiter("t1", "b", "other");
    batch.put("holdsMore", true);
    publish("n1", NOW, batch);
    publish("n2", NOW, waiter("t2", "a", "b"));

    assertThat(list().deadlocks).hasSize(1);
  }

  @Test
  void aHoldIsMarkedByItsAgeAndANodeIsDeadOnlyIfItHadTimeToPublish() {
    hold("live", "t", "young", 2 * MINUTE);
    hold("live", "t", "old", 20 * MINUTE);
    hold("silent", "t", "abandoned", 2 * MINUTE);
    hold("starting", "t", "first", -MINUTE);
    publish("live", NOW);

    assertThat(list().locks)
        .extracting(held -> held.lock.key, held -> held.pastWarnHold, held -> held.nodeDead)
        .containsExactlyInAnyOrder(
            tuple("lockweave:young", false, false),
            tuple("lockweave:old", true, false),
            tuple("lockweave:abandoned", true, true),
            tuple("lockweave:first", false, false));
  }

  /** The file has the default warn-hold of one minute, and the nodes publish ten. */
  private LockListing list(Predicate<String> isWanted) {
    return new LockListing(
        store.admin(),
        RulesFile.parse("store: local\nrules: [{method: a.B#c, name: stock}]"),
        isWanted);
  }

  private LockListing list() {
    return list(key -> true);
  }

  private void hold(String node, String thread, String key) {
    hold(node, thread, key, MINUTE);
  }

  private void hold(String node, String thread, String key, long ageMillis) {
    String since = Long.toString(NOW - ageMillis, Character.MAX_RADIX);
    String holder = String.join("|", "lw1", node, key, since, "1", node, "stock", thread);
    ClaimTerms terms = new ClaimTerms(LockType.EXCLUSIVE, 10 * MINUTE, true, 1, 0);
    store.acquire(new Claim(terms, "lockweave:" + key, holder, false)).join();
  }

  private static JsonObject waiter(String thread, String key, String... holds) {
    return JsonObject.builder()
        .value("key", "lockweave:" + key)
        .value("rule", "stock")
        .value("thread", thread)
        .value("since", NOW - MINUTE)
        .array("holds", Stream.of(holds).map(held -> "lockweave:" + held).toList())
        .done();
  }

  private void publish(String node, long at, JsonObject... waiters) {
    List<Object> rules =
        List.of(
            Map.of("name", "stock", "warnHoldMillis", 10 * MINUTE),
            Map.of("name", "two-permits", "permits", 2));
    Map<String, Object> status =
        Map.of(
            "format",
            1,
            "host",
            node,
            "pid",
            "1",
            "publishedAt",
            at,
            "rules",
            rules,
            "waiters",
            waiters);
    Fleet.announce(store.admin(), node, JsonWriter.string(status), Duration.ofMinutes(10));
  }
}
