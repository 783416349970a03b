package dev.lockweave.monitoring.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.grack.nanojson.JsonParser;
import com.grack.nanojson.JsonParserException;
import dev.lockweave.metrics.LockMetrics;
import dev.lockweave.monitoring.TestStatus;
import dev.lockweave.rules.RulesFile;
import dev.lockweave.store.Claim;
import dev.lockweave.store.ClaimTerms;
import dev.lockweave.store.LockType;
import dev.lockweave.store.local.LocalStore;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FleetTest {
  /** What release 0.1.0 publishes and reads. Fields may be added, but none may change. */
  private static final String GOLDEN =
      """
      {"format":1,"release":"unpackaged","host":"host","pid":"1","started":"1970-01-01T00:00:00Z",\
      "beat":1,\
      "prefix":"lockweave","user":null,"rules":[{"name":"stock","origin":"lock-rules.yaml:2",\
      "mode":"enforce","type":"exclusive","permits":1,"exact":false,"stem":"lockweave:stock",\
      "key":["order.id"],"each":[],"digest":false,"selects":["a.B#c"],"matched":1,\
      "methods":[{"method":"a.B#c(Order, Site)","arguments":["order","site"]}]}],\
      "unusedAnnotations":[],"counts":[{"name":"stock","acquired":0,"busy":1,"unavailable":0,\
      "local":0,"unlocked":0,"bad_key":0,"observed":0,"held":0,"waiting":0,"lost":0,"overlaps":0,\
      "waits":{"0.0005":1,"5":1},"holds":{"Infinity":1},"contended":[],"overlapped":[]}],\
      "longHolds":[]}\
      """;

  @AutoClose private final LocalStore store = new LocalStore();

  @Test
  void theStatusKeepsEveryFieldOfTheFirstRelease() throws JsonParserException {
    String status =
        TestStatus.of(
            "rules: [{method: a.B#c, name: stock, key: order.id}]",
            List.of("order", "site"),
            methodFactory -> {
              LockMetrics metrics = methodFactory.metrics("stock");
              metrics.count(LockMetrics.Outcome.BUSY);
              metrics.waits.record(1);
              metrics.waits.record(Duration.ofSeconds(3).toNanos());
              metrics.holds.record(Duration.ofHours(1).toNanos());
            });

    assertIncludes(JsonParser.any().from(status), JsonParser.any().from(GOLDEN));
  }

  private static void assertIncludes(Object actual, Object expected) {
    if (expected instanceof Map<?, ?> fields) {
      fields.forEach((name, value) -> assertIncludes(((Map<?, ?>) actual).get(name), value));
    } else if (expected instanceof List<?> items) {
      assertThat((List<?>) actual).zipSatisfy(items, FleetTest::assertIncludes);
    } else {
      assertThat(actual).isEqualTo(expected);
    }
  }

  @Test
  void fieldsThatALaterReleaseAddsAreIgnored() {
    Fleet fleet = fleet(GOLDEN, GOLDEN.replace("{\"", "{\"novel\":[{\"a\":1.5}],\""));

    assertThat(fleet.nodes).allMatch(node -> node.readable && node.count("stock", "busy") == 1);
    assertThat(fleet.nodes)
        .extracting(node -> node.rules.get(0).keyDefinition.toString())
        .containsOnly("lockweave:stock:<order.id> (exclusive)");
    assertThat(KeyDisagreement.among(fleet.nodes)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"{\"format\":2,\"rules\":[{\"stem\":\"lockweave:stock\"}]}", "{\"format\":", "[]"})
  void aNodeWithAnotherFormatIsListedAndNotCompared(String status) {
    Fleet fleet = fleet(GOLDEN, status);

    assertThat(fleet.nodes)
        .extracting(node -> node.readable)
        .containsExactlyInAnyOrder(true, false);
    assertThat(KeyDisagreement.among(fleet.nodes)).isEmpty();
  }

  @Test
  void locksAreListedOnlyUnderThePrefixesOfTheFileAndOfTheNodes() {
    String adopted =
        GOLDEN.replace(
            "\"exact\":false,\"stem\":\"lockweave:stock\"", "\"exact\":true,\"stem\":\"old#\"");
    for (String key : List.of("job", "job:1", "jobless", "lockweave:other", "old#7", "cart:1")) {
      store
          .acquire(
              new Claim(
                  new ClaimTerms(LockType.EXCLUSIVE, 600_000, true, 1, 0), key, "uuid:1", false))
          .join();
    }

    fleet(adopted);
    List<LockDetails> locks =
        new LockListing(
                store.admin(),
                RulesFile.parse("store: local\nprefix: ''\nrules: [{method: a.B#c, name: job}]"),
                key -> true)
            .locks;

    assertThat(locks)
        .extracting(held -> held.lock.key, held -> held.rule)
        .containsExactlyInAnyOrder(
            tuple("job", "job"),
            tuple("job:1", "job"),
            tuple("lockweave:other", ""),
            tuple("old#7", "stock"));
  }

  private Fleet fleet(String... statuses) {
    for (int i = 0; i < statuses.length; i++) {
      Fleet.announce(store.admin(), "node" + i, statuses[i], Duration.ofMinutes(10));
    }
    return new Fleet(store.admin());
  }
}
