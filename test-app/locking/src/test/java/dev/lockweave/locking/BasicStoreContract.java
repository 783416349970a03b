package dev.lockweave.locking;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Leftovers;
import dev.lockweave.locking.AppNode.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Two JVMs on a store that supports only exclusive, dedupe and once locks. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class BasicStoreContract {
  static final String BUSY = "threw dev.lockweave.LockBusyException";
  static final String RAN = "returned null";

  private static final String RULES =
      """
      store: %s
      rules:
        - {method: com.acme.app.LockedMethods#exclusive, name: exclusive, key: key, wait: forever}
        - {method: com.acme.app.LockedMethods#noWait, name: exclusive, key: key, wait: 0}
        - {method: com.acme.app.LockedMethods#move, name: account, each: accounts, wait: forever}
        - {method: com.acme.app.LockedMethods#dedupe, name: dedupe, key: key, type: dedupe, window: 10m}
        - {method: com.acme.app.LockedMethods#once, name: once, key: key, type: once, window: 10m}
        - {method: com.acme.app.LockedMethods#annotatedPool, name: annotated-pool, mode: 'off'}
      """;

  AppNode a;
  AppNode b;

  /** The value of {@code store}, as a map on one line. */
  abstract String store();

  String rules() {
    return RULES.formatted(store().replace("}", ", timeout: 30s}"));
  }

  @BeforeAll
  void startTwoNodes() {
    a = AppNode.withRules(rules());
    b = AppNode.withRules(rules());
    assertThat(a.callAndFinish("exclusive", "warm")).isEqualTo(RAN);
    assertThat(b.callAndFinish("exclusive", "warm")).isEqualTo(RAN);
  }

  @AfterAll
  void stopTheNodes() {
    a.close();
    b.close();
  }

  BodyIntervals race(String method, String key, String otherKey) {
    return BodyIntervals.of(
        a.send("race", method, key, 4, 20), b.send("race", method, otherKey, 4, 20));
  }

  @Test
  void callsOverlapOnlyWhereNoRuleLocksThem() {
    BodyIntervals locked = race("exclusive", "hot", "hot");
    assertThat(locked.intervals()).hasSize(160);
    assertThat(locked.maxConcurrent()).isEqualTo(1);

    Command inside = a.enter("off", "hot");
    assertThat(b.callAndFinish("off", "hot")).isEqualTo(RAN);
    inside.finish();
    assertThat(race("off", "hot", "hot").maxConcurrent()).isGreaterThan(1);
  }

  @Test
  void eachTakesKeysInEitherOrderWithoutDeadlock() {
    BodyIntervals transfers = race("transfer", "x,y", "y,x");
    assertThat(transfers.intervals()).hasSize(160);
    assertThat(transfers.maxConcurrent()).isEqualTo(1);
  }

  @Test
  void aRepeatIsTurnedAwayUnlessADedupedCallThrew() {
    a.enter("dedupe", "pay").signal("throw").outcome();
    assertThat(b.callAndFinish("dedupe", "pay")).isEqualTo(RAN);
    assertThat(a.callAndFinish("dedupe", "pay")).startsWith(BUSY);

    a.enter("once", "report").signal("throw").outcome();
    Command repeat = b.call("once", "report");
    assertThat(repeat.outcome()).isEqualTo(RAN);
    assertThat(repeat.hasEntered()).isFalse();
  }

  @Test
  void anOperatorReleasesAStuckLockAndItsWaiterGoesOn() throws IOException {
    Command stuck = a.enter("exclusive", "stuck");
    assertThat(b.callAndFinish("noWait", "stuck")).startsWith(BUSY).contains("pid " + a.jvm.pid());
    Command waiter = b.call("exclusive", "stuck");

    command(rules(), "release", "lockweave:exclusive:stuck", "--yes").awaitSuccess();

    assertThat(waiter.awaitEntered().finish()).isEqualTo(RAN);
    a.jvm.awaitErrorLine("an operator released it");
    stuck.finish();
  }

  private static Child command(String rules, String... words) throws IOException {
    Path file = Files.writeString(Leftovers.folder().resolve("rules.yaml"), rules);
    return Jvm.command((Object[]) words).args("--rules", file).run();
  }

  @Test
  void aTypeThatTheStoreCannotKeepStopsTheApplicationFromStarting() {
    try (AppNode refused =
        AppNode.withRules(
            rules() + "  - {method: com.acme.app.LockedMethods#fair, type: fair}\n")) {
      assertThat(refused.jvm.awaitExit()).isNotZero();
      assertThat(String.join("\n", refused.jvm.stderr())).contains("store cannot keep a fair lock");
    }
  }
}
