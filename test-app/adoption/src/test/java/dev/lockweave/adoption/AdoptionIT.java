package dev.lockweave.adoption;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.acme.adopted.OrdersNode;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Project;
import dev.lockweave.harness.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A rolling deploy: one node has only its old aspects, and each of the others an example's rules.
 */
class AdoptionIT {
  private static final String ORDERS = "com.acme.adopted.Orders";
  private static final String LOCK4J_BUSY = "LockFailureException: request failed,please retry it.";
  private static final String ASPECT_BUSY = "BusyException: The aspect found move:1a:b taken";
  private static final Map<String, Child> AGENTS = new HashMap<>();

  private static RedisServer redis;
  private static Child oldNode;

  @BeforeAll
  static void start() {
    redis = RedisServer.start();
    oldNode = node().start();
    for (String example :
        List.of(
            "rlock",
            "prevent-repeat",
            "prevent-repeat-dedupe",
            "redis-lock",
            "lockable",
            "lock4j")) {
      AGENTS.put(example, node().agent(example(example)).start());
    }
    AGENTS.put("scan's draft", node().rules(enforcedDraft()).start());
    // Waits until every node has started, so that no call times out on a busy machine.
    AGENTS.values().forEach(agent -> agent.ask("sign-in"));
    oldNode.ask("sign-in");
  }

  @AfterAll
  static void stop() {
    AGENTS.values().forEach(Child::close);
    oldNode.close();
    redis.close();
  }

  private static String enforcedDraft() {
    Path classes = Project.file("test-app/adoption/target/classes/com/acme/adopted");
    String draft = String.join("\n", Jvm.command("scan", classes).run().awaitSuccess().stdout());
    return draft.replace("observe", "enforce").replaceAll("(?m)^store: .*", "store: " + redis.url())
        + "\nuser: com.acme.adopted.Security.currentUserId()\n";
  }

  /** Each call under its example's rules, and under those that {@code scan} drafts. */
  static Stream<Arguments> calls() {
    return callsByExample()
        .flatMap(
            call ->
                Stream.of(
                    call, arguments("scan's draft", call.get()[1], call.get()[2], call.get()[3])));
  }

  private static Stream<Arguments> callsByExample() {
    return Stream.of(
        arguments("rlock", "pay", "REDISSON_LOCK:pay:1.50", "BusyException: Payment in progress"),
        arguments(
            "rlock",
            "export",
            "REDISSON_LOCK:DEFAULT:" + ORDERS + ".export:42",
            "BusyException: Busy, try later"),
        arguments(
            "rlock",
            "report",
            "REDISSON_LOCK:DEFAULT:nightly + report",
            "BusyException: Busy, try later"),
        arguments(
            "prevent-repeat",
            "submit",
            "prevent:" + ORDERS + ":submit:u%1:7",
            "BusyException: Do not submit twice"),
        arguments(
            "prevent-repeat",
            "vote",
            "prevent:" + ORDERS + ":vote:" + Objects.hash("Aa", 2),
            "BusyException: Already voted"),
        arguments("redis-lock", "move", "move:1a:b", "BusyException: "),
        arguments("lockable", "transfer", "lock:transfer:3:4", "BusyException: Try again"),
        arguments("lock4j", "ship", "lock4j:" + ORDERS + "ship#u%1.x,y", LOCK4J_BUSY),
        arguments("lock4j", "count", "lock4j:stock-take#", LOCK4J_BUSY));
  }

  @ParameterizedTest(name = "{0} {1}")
  @MethodSource("calls")
  void theOldAspectAndTheAgentExcludeEachOther(
      String example, String call, String key, String busy) {
    Child agent = AGENTS.get(example);
    for (List<Child> pair : List.of(List.of(oldNode, agent), List.of(agent, oldNode))) {
      whileHolding(
          pair.get(0),
          call,
          () -> {
            assertThat(redis.jedis().exists(key)).as(key).isTrue();
            assertThat(pair.get(1).ask("call " + call)).startsWith(busy);
          });
      assertThat(pair.get(1).ask("call " + call)).isEqualTo("ran");
    }
  }

  @ParameterizedTest(name = "{0} {1}")
  @MethodSource("calls")
  void aSelfCallThatTheAspectMissesIsLocked(String example, String call, String key, String busy) {
    whileHolding(
        oldNode,
        call,
        () -> {
          assertThat(oldNode.ask("self " + call)).as("without the agent").isEqualTo("ran");
          assertThat(AGENTS.get(example).ask("self " + call)).startsWith(busy);
        });
  }

  @Test
  void theLeaseIsTheAnnotations() {
    whileHolding(
        AGENTS.get("lock4j"),
        "ship",
        () ->
            assertThat(redis.jedis().pttl("lock4j:" + ORDERS + "ship#u%1.x,y"))
                .isBetween(60_000L, 600_000L));
  }

  @Test
  void resultsAndCheckedExceptionsPassTheBypassedAspectUnchanged() {
    Child agent = AGENTS.get("redis-lock");

    assertThat(agent.ask("call move-and-tell")).isEqualTo("moved to b");
    assertThat(agent.ask("call move-badly")).isEqualTo("IOException: No such shelf");
    assertThat(redis.jedis().keys("move:*")).isEmpty();
  }

  @Test
  void aKeyThatCouldNeverExcludeFailsTheCall() {
    Child agent = AGENTS.get("rlock");

    assertThat(oldNode.ask("call upload")).isEqualTo("ran");
    assertThat(agent.ask("call upload")).startsWith("LockKeyException").contains("identity");
    agent.ask("sign-out");
    String anonymous = agent.ask("call export");
    agent.ask("sign-in");
    assertThat(anonymous).startsWith("LockKeyException").contains("'user' is null");
  }

  @Test
  void aMethodWhoseSpelCannotBeReproducedIsLeftToItsAspect() {
    Child agent = AGENTS.get("lock4j");

    whileHolding(
        agent,
        "greet",
        () -> {
          assertThat(redis.jedis().exists("lock4j:greet#7")).isTrue();
          assertThat(oldNode.ask("call greet")).isEqualTo(LOCK4J_BUSY);
        });
    assertThat(agent.awaitErrorLine("@session.id()"))
        .contains("Orders#greet", "left to its aspect");
  }

  @Test
  void aMethodThatTheRuleTurnsOffKeepsItsAspect() {
    Child agent = AGENTS.get("lock4j");

    assertThat(agent.ask("call notify")).isEqualTo("ran");
    assertThat(oldNode.ask("call notify")).isEqualTo(LOCK4J_BUSY);
  }

  @Test
  void theDedupeRuleTurnsAwayTheRepeatThatTheAspectLetsThrough() {
    Child agent = AGENTS.get("prevent-repeat-dedupe");

    whileHolding(oldNode, "submit", () -> assertThat(agent.ask("call submit")).startsWith("Busy"));
    for (String call : List.of("submit", "vote", "vote-other")) {
      assertThat(List.of(oldNode.ask("call " + call), oldNode.ask("call " + call)))
          .containsOnly("ran");
      assertThat(agent.ask("call " + call)).isEqualTo("ran");
      assertThat(agent.ask("call " + call)).startsWith("BusyException");
    }
  }

  @Test
  void theAspectRunsAsBeforeWhereverTheAgentDoesNotEnforce() throws IOException {
    String rules = Files.readString(example("redis-lock"));
    Jvm jvm = node().rules(rules);
    try (Child agent = jvm.start()) {
      agent.ask("sign-in");
      whileHolding(
          oldNode,
          "move",
          () -> assertThat(agent.ask("call move")).startsWith("Busy").isNotEqualTo(ASPECT_BUSY));

      int reloads = 0;
      for (String field :
          List.of("mode: observe", "mode: off", "when: from != 1", "mode: enforce")) {
        Files.writeString(jvm.rulesFile(), rules + "    " + field + "\n");
        awaitReloads(agent, ++reloads);
        if (field.equals("mode: enforce")) {
          whileHolding(
              oldNode, "move", () -> assertThat(agent.ask("self move")).startsWith("Busy"));
          Jvm.command("detach", agent.pid()).run().awaitSuccess();
        }
        whileHolding(
            oldNode,
            "move",
            () -> {
              assertThat(agent.ask("call move")).as(field).isEqualTo(ASPECT_BUSY);
              assertThat(agent.ask("self move")).as(field).isEqualTo("ran");
            });
      }
    }
  }

  @Test
  void aDedupeRuleCanReplaceTheAspectAndMisspeltRulesAreReported() throws IOException {
    String more =
        """
            replaces: com.acme.adopted.PreventRepeatAspect#around
            name: replacing
          - {annotation: com.acme.adopted.RedisLok}
          - {annotation: com.acme.adopted.RLock, replaces: com.acme.adopted.RLokAspect#around}
        """;
    try (Child agent =
        node().rules(Files.readString(example("prevent-repeat-dedupe")) + more).start()) {
      whileHolding(oldNode, "submit", () -> assertThat(agent.ask("call submit")).isEqualTo("ran"));
      assertThat(agent.ask("call submit")).isEqualTo("BusyException: Do not submit twice");

      agent.closeInput().awaitSuccess();
      assertThat(agent.awaitErrorLine("matched nothing")).contains("@com.acme.adopted.RedisLok");
      assertThat(agent.awaitErrorLine("replaced nothing"))
          .contains("Did you mean 'com.acme.adopted.RLockAspect'?");
    }
  }

  private static void awaitReloads(Child agent, int count) {
    await()
        .atMost(Child.PATIENCE)
        .until(
            () ->
                agent.stderr().stream().filter(line -> line.contains("Reloaded")).count() == count);
  }

  private static void whileHolding(Child holder, String call, Runnable checks) {
    assertThat(holder.ask("hold " + call)).isEqualTo("holding");
    String ending;
    try {
      checks.run();
    } finally {
      ending = holder.ask("release");
    }
    assertThat(ending).isEqualTo("ran");
  }

  private static Jvm node() {
    return Jvm.main(OrdersNode.class).inheritClassPath().env("REDIS_URL", redis.url());
  }

  private static Path example(String example) {
    return Project.file("agent-config-examples/adopt-" + example + ".yaml");
  }
}
