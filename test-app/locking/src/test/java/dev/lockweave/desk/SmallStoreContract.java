package dev.lockweave.desk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.desk.Branch.Order;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Leftovers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Two JVMs on a store that keeps only exclusive, dedupe and once locks. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class SmallStoreContract {
  static final String BUSY = "threw dev.lockweave.LockBusyException";
  static final String RAN = "returned null";

  private static final String RULES =
      """
      store: %s
      rules:
        - {method: com.acme.desk.Desk#exclusive, name: exclusive, key: key, wait: forever}
        - {method: com.acme.desk.Desk#impatient, name: exclusive, key: key, wait: 0}
        - {method: com.acme.desk.Desk#move, name: account, each: accounts, wait: forever}
        - {method: com.acme.desk.Desk#dedupe, name: dedupe, key: key, type: dedupe, window: 10m}
        - {method: com.acme.desk.Desk#once, name: once, key: key, type: once, window: 10m}
        - {method: com.acme.desk.Desk#annotatedPool, name: annotated-pool, mode: 'off'}
      """;

  Branch a;
  Branch b;

  /** The value of {@code store}, as a map on one line. */
  abstract String store();

  String rules() {
    return RULES.formatted(store().replace("}", ", timeout: 30s}"));
  }

  @BeforeAll
  void openTwoBranches() {
    a = Branch.under(rules());
    b = Branch.under(rules());
    assertThat(a.pass("exclusive", "warm")).isEqualTo(RAN);
    assertThat(b.pass("exclusive", "warm")).isEqualTo(RAN);
  }

  @AfterAll
  void closeTheBranches() {
    a.close();
    b.close();
  }

  Stays race(String method, String key, String otherKey) {
    return Stays.of(a.order("race", method, key, 4, 20), b.order("race", method, otherKey, 4, 20));
  }

  @Test
  void callsOverlapOnlyWhereNoRuleLocksThem() {
    Stays locked = race("exclusive", "hot", "hot");
    assertThat(locked.spans()).hasSize(160);
    assertThat(locked.mostAtOnce()).isEqualTo(1);

    Order inside = a.enter("off", "hot");
    assertThat(b.pass("off", "hot")).isEqualTo(RAN);
    inside.finish();
    assertThat(race("off", "hot", "hot").mostAtOnce()).isGreaterThan(1);
  }

  @Test
  void eachTakesKeysInEitherOrderWithoutDeadlock() {
    Stays transfers = race("transfer", "x,y", "y,x");
    assertThat(transfers.spans()).hasSize(160);
    assertThat(transfers.mostAtOnce()).isEqualTo(1);
  }

  @Test
  void aRepeatIsTurnedAwayUnlessADedupedCallThrew() {
    a.enter("dedupe", "pay").send("throw").outcome();
    assertThat(b.pass("dedupe", "pay")).isEqualTo(RAN);
    assertThat(a.pass("dedupe", "pay")).startsWith(BUSY);

    a.enter("once", "report").send("throw").outcome();
    Order repeat = b.call("once", "report");
    assertThat(repeat.outcome()).isEqualTo(RAN);
    assertThat(repeat.hasEntered()).isFalse();
  }

  @Test
  void anOperatorReleasesAStuckLockAndItsWaiterGoesOn() throws IOException {
    Order stuck = a.enter("exclusive", "stuck");
    assertThat(b.pass("impatient", "stuck")).startsWith(BUSY).contains("pid " + a.jvm.pid());
    Order waiter = b.call("exclusive", "stuck");

    command(rules(), "release", "lockweave:exclusive:stuck", "--yes").awaitSuccess();

    assertThat(waiter.entered().finish()).isEqualTo(RAN);
    a.jvm.awaitErrorLine("an operator released it");
    stuck.finish();
  }

  private static Child command(String rules, String... words) throws IOException {
    Path file = Files.writeString(Leftovers.folder().resolve("rules.yaml"), rules);
    return Jvm.command((Object[]) words).args("--rules", file).run();
  }

  @Test
  void aTypeThatTheStoreCannotKeepStopsTheApplicationFromStarting() {
    try (Branch refused =
        Branch.under(rules() + "  - {method: com.acme.desk.Desk#fair, type: fair}\n")) {
      assertThat(refused.jvm.awaitExit()).isNotZero();
      assertThat(String.join("\n", refused.jvm.stderr())).contains("store cannot keep a fair lock");
    }
  }
}
