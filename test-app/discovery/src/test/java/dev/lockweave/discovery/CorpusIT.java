package dev.lockweave.discovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.grack.nanojson.JsonObject;
import dev.lockweave.discovery.Corpus.Race;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jdk;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The whole way, on two nodes that start with no agent: each race goes wrong, {@code discover}
 * drafts the rules, and each race comes right once that draft is enforced.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class CorpusIT {
  private CorpusDatabase database;
  private RedisServer redis;
  private Child first;
  private Child second;
  private JsonObject report;
  private String draft;
  private boolean isEnforcing;

  @BeforeAll
  void watchOrdinaryTraffic() throws Exception {
    database = new CorpusDatabase();
    redis = RedisServer.start();
    first = database.node().args("all").start();
    second = database.node().args("all").start();
    first.awaitLine("ready");
    second.awaitLine("ready");
    Child json = Discover.start(first, "--json");
    Child yaml = Discover.start(second);
    runTraffic(first, database);
    runTraffic(second, database);
    report = Discover.finishAsJson(json);
    draft = Discover.finish(yaml);
  }

  private static void runTraffic(Child node, CorpusDatabase database) throws Exception {
    database.reset();
    Corpus.LOOK_ALIKE_CALLS.forEach(call -> Discover.call(node, call));
    database.reset();
    for (Race race : Corpus.RACES) {
      race.traffic().forEach(arguments -> Discover.call(node, race.entry() + " " + arguments));
    }
  }

  @AfterAll
  void stop() throws Exception {
    first.close();
    second.close();
    redis.close();
    database.close();
  }

  static List<Race> races() {
    return Corpus.RACES;
  }

  @Test
  @Order(1)
  void findsEveryRaceWithItsKeyAndNothingElse() {
    assertFindsExactlyTheRaces(report);
    assertThat(report.getLong("unparsedStatements")).as("%s", report.get("unparsed")).isZero();
    assertThat(report.getLong("analysedStatements")).isEqualTo(report.getLong("statements"));
  }

  private static void assertFindsExactlyTheRaces(JsonObject report) {
    assertThat(Discover.objects(report, "findings").stream().map(Discover::describe))
        .containsExactlyInAnyOrderElementsOf(
            Corpus.RACES.stream()
                .map(race -> String.join(" | ", race.method(), race.kind(), race.lock()))
                .toList());
  }

  @Tag("all")
  @ParameterizedTest
  @EnumSource(names = {"JAVA_8", "JAVA_25"})
  @Order(1)
  void findsTheSameOnOtherJavas(Jdk jdk) throws Exception {
    try (Child node = Discover.ready(database.node().args("all").on(jdk));
        Child command = Discover.start(node, "--json")) {
      runTraffic(node, database);
      assertFindsExactlyTheRaces(Discover.finishAsJson(command));
      assertThat(node.ask("Probe.parameterName")).isEqualTo("returned accountId");
    }
  }

  @Test
  @Order(1)
  void eachRuleCarriesItsEvidence() {
    assertThat(draft)
        .contains(
            """
              # On table account, it reads, then writes back (seen in 3 call(s)).
              # deposit(long accountId, long amount)
            """)
        .contains(
            """
              #   read:  select balance from account where id = ?
              #   write: update account set balance = ? where id = ?
              # The key is sure: it matched id in every call, with at least 3 different values.
              - method: com.acme.corpus.jdbc.RacingJdbc#deposit
                name: account
                key: accountId
                mode: observe
            """)
        .contains("No key, so one lock: no argument matched customer in every call.")
        .contains("A unique constraint covers (name), so the race ends in an error.")
        .contains("No unique constraint covers (customer), so nothing stops the race.")
        .containsPattern(
            "WARNING: \\S+SafeJdbc#depositAndReturnOldBalance changes account.balance without this"
                + " lock, so this method can still overwrite that change")
        .contains("SafeJdbc#depositForUpdate: it reads FOR UPDATE")
        .contains("SafeMyBatis#restockSerializably: the transaction is serializable")
        .contains("SafeHibernate#topUpVersioned: the update has a condition or a version");
  }

  @Test
  @Order(1)
  void theOutputHoldsNoValues() {
    // The counts in the first line may equal an id by chance.
    String output =
        draft.substring(draft.indexOf('\n')) + report.get("findings") + report.get("safe");
    assertThat(output)
        .doesNotContainPattern("anna|boris|example|kettle|north|PAID|\\b[1-6]0[1-9]\\b");
  }

  @ParameterizedTest
  @MethodSource("races")
  @Order(2)
  void goesWrongOnTwoNodes(Race race) throws Exception {
    assertThat(overlap(race)).isNotEqualTo(race.expected());
  }

  @ParameterizedTest
  @MethodSource("races")
  @Order(3)
  void comesRightUnderTheDraftedRule(Race race) throws Exception {
    enforceDraft();
    assertThat(overlap(race)).isEqualTo(race.expected());
  }

  @Test
  @Order(3)
  void aCallWithNoValueForTheKeyStillRuns() throws Exception {
    enforceDraft();

    assertThat(first.ask("RacingJdbc.register anna null")).isEqualTo("returned null");
  }

  /** With no wait, a node says at once that it was kept out, so the test needs no pause. */
  private void enforceDraft() throws IOException {
    if (!isEnforcing) {
      Jvm attach = Jvm.command("attach", first.pid());
      String rules =
          draft
                  .replace("mode: observe", "mode: enforce")
                  .replaceFirst("(?m)^store: .*", "store: " + redis.url())
              + "\ndefaults: {wait: 0}\n";
      Files.writeString(attach.rulesFile(), rules);
      attach.run().awaitSuccess();
      Jvm.command("attach", second.pid(), "--rules", attach.rulesFile()).run().awaitSuccess();
      isEnforcing = true;
    }
  }

  /**
   * Stops one call between its read and its write, and runs the other as far as it can get. Returns
   * the query's result, or the error of a call that failed.
   */
  private String overlap(Race race) throws Exception {
    database.reset();
    database.holdWrites();
    try {
      startUntilItWrites(race);
      String rival = race.entry() + " " + race.rivals().get(1);
      int answered = second.stdout().size();
      second.send(rival);
      poll(() -> database.heldWrites() == 2 || second.stdout().size() > answered);
      database.releaseWrites();
      String firstAnswer = first.nextLine();
      var secondAnswer = new AtomicReference<>(second.nextLine());
      poll(
          () ->
              !wasKeptOut(
                  secondAnswer.updateAndGet(last -> wasKeptOut(last) ? second.ask(rival) : last)));
      return Stream.of(firstAnswer, secondAnswer.get())
          .filter(answer -> answer.startsWith("threw"))
          .findFirst()
          .orElse(database.query(race.query()).get(0));
    } finally {
      database.releaseWrites();
    }
  }

  /** The release of the case before may still be on its way to the store. */
  private void startUntilItWrites(Race race) {
    poll(() -> redis.jedis().keys("lockweave:" + race.lock().split(" ")[0] + "*").isEmpty());
    first.send(race.entry() + " " + race.rivals().get(0));
    poll(() -> database.heldWrites() == 1);
  }

  private static boolean wasKeptOut(String answer) {
    return answer.contains("LockBusyException");
  }

  private static void poll(Callable<Boolean> condition) {
    await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(5))
        .atMost(Child.PATIENCE)
        .until(condition);
  }
}
