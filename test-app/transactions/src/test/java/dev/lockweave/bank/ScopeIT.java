package dev.lockweave.bank;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.acme.bank.checks.Checks;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jdk;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Runs the bank's {@link Checks} in JVMs that have the agent. */
class ScopeIT {
  private static final String EVERYWHERE = "OwnTransaction CallersTransaction Futures ";

  @AutoClose private static final RedisServer REDIS = RedisServer.start();

  @TestFactory
  Stream<DynamicTest> onTheCurrentSpring() throws IOException {
    return run(
        Stack.CURRENT,
        Jdk.CURRENT,
        EVERYWHERE + "Publishers ReactiveTransaction Narayana SpringOnJta");
  }

  @TestFactory
  Stream<DynamicTest> onAtomikos() throws IOException {
    return run(Stack.SPRING_5, Jdk.CURRENT, "Atomikos");
  }

  @TestFactory
  Stream<DynamicTest> inAServer() throws IOException {
    return run(Stack.CURRENT, Jdk.CURRENT, "Container Unloading");
  }

  @Tag("all")
  @TestFactory
  Stream<DynamicTest> onSpring4AndJava8() throws IOException {
    return run(Stack.SPRING_4, Jdk.JAVA_8, EVERYWHERE);
  }

  @Tag("all")
  @TestFactory
  Stream<DynamicTest> onSpring5AndJava8() throws IOException {
    return run(Stack.SPRING_5, Jdk.JAVA_8, EVERYWHERE + "Publishers Atomikos");
  }

  @Tag("all")
  @TestFactory
  Stream<DynamicTest> onJava25() throws IOException {
    return run(Stack.CURRENT, Jdk.JAVA_25, EVERYWHERE + "Publishers VirtualThreads");
  }

  @Test
  void theLogSaysOncePerRuleWhichMethodToLockInstead() throws IOException {
    try (Child bank = start(Stack.CURRENT, Jdk.CURRENT, "OwnTransaction CallersTransaction")) {
      pass(bank, "OwnTransaction.theLockSurroundsTheTransactionOfACglibProxy");
      pass(bank, "CallersTransaction.theReleaseWaitsForTheCommit");
      pass(bank, "CallersTransaction.aReadHoldEndsOnReturnSoThatAWriteCanFollow");
      bank.closeInput().awaitSuccess();

      assertThat(bank.stderr())
          .filteredOn(line -> line.contains("may be stale"))
          .satisfiesExactly(
              line -> assertThat(line).contains("'k'", "Teller#plain", "Teller#unlocked instead"),
              line -> assertThat(line).contains("'rw'", "SpringChecks#inTemplate instead"));
    }
  }

  @Test
  void anAttachReachesASpringThatIsRunningAndAPublisherOutlivesTheDetach() throws IOException {
    String own = "OwnTransaction.theLockSurroundsTheTransactionOfACglibProxy";
    Jvm jvm = checks(Stack.CURRENT, "OwnTransaction CallersTransaction Outliving");
    Files.writeString(jvm.rulesFile(), rules());
    try (Child bank = jvm.start()) {
      assertThat(bank.send(own).awaitLine("verdict: ")).contains("\"begin body commit end\"");

      Jvm.command("attach", bank.pid(), "--rules", jvm.rulesFile()).run().awaitSuccess();
      pass(bank, own);
      pass(bank, "CallersTransaction.theReleaseWaitsForTheCommit");
      pass(bank, "Outliving.before");

      Jvm.command("detach", bank.pid()).run().awaitSuccess();
      await().atMost(Child.PATIENCE).until(() -> REDIS.jedis().clientList().lines().count() == 1);
      pass(bank, "Outliving.after");
    }
  }

  private static Stream<DynamicTest> run(Stack stack, Jdk jdk, String classes) throws IOException {
    Child bank = start(stack, jdk, classes);
    List<String> checks = Stream.of(bank.awaitLine("checks ").split(" ")).skip(1).toList();
    assertThat(checks)
        .extracting(check -> check.substring(0, check.indexOf('.')))
        .contains(classes.split(" "));
    return checks.stream()
        .map(check -> dynamicTest(check, () -> pass(bank, check)))
        .onClose(bank::close);
  }

  private static Child start(Stack stack, Jdk jdk, String classes) throws IOException {
    return checks(stack, classes).on(jdk).rules(rules()).start();
  }

  private static String rules() {
    return "store: {url: '" + REDIS.url() + "', timeout: 60s}";
  }

  private static Jvm checks(Stack stack, String classes) throws IOException {
    return stack
        .run(Checks.class)
        // Spring's caches are soft, and would keep a class loader until memory ran short.
        .options("-XX:SoftRefLRUPolicyMSPerMB=0")
        .property("redis", REDIS.port())
        .args((Object[]) classes.split(" "));
  }

  private static void pass(Child bank, String check) {
    String verdict = bank.send(check).awaitLine("verdict: ");
    assertThat(verdict).as(() -> check + " in " + bank).isEqualTo("verdict: passed");
  }
}
