package dev.lockweave.transactions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.acme.transactions.ForkedJUnit;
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

/**
 * Runs the JUnit tests of {@code com.acme.transactions} in JVMs that have the agent, on each
 * generation of Spring, and reports each of them on its own.
 */
class LockScopeIT {
  private static final String PACKAGE = ForkedJUnit.class.getPackageName() + ".";
  private static final String COMMON_CASES =
      "OwnTransactionCases CallersTransactionCases FutureCases AsyncResultCases ForkJoinCases ";

  @AutoClose private static final RedisServer REDIS = RedisServer.start();

  @TestFactory
  Stream<DynamicTest> onTheCurrentSpring() throws IOException {
    return run(
        LibraryStack.CURRENT,
        Jdk.CURRENT,
        COMMON_CASES
            + "TimedOutFutureCases PublisherThreadLocalCases "
            + "PublisherCases WebAsyncCases ReactiveTransactionCases NarayanaCases SpringOnJtaCases");
  }

  @TestFactory
  Stream<DynamicTest> onAtomikosAndGeronimo() throws IOException {
    return run(LibraryStack.SPRING_5, Jdk.CURRENT, "AtomikosCases GeronimoCases");
  }

  @TestFactory
  Stream<DynamicTest> inAServer() throws IOException {
    return run(LibraryStack.CURRENT, Jdk.CURRENT, "JndiRegistryCases ClassUnloadingCases");
  }

  @Tag("all")
  @TestFactory
  Stream<DynamicTest> onSpring3AndJava8() throws IOException {
    return run(LibraryStack.SPRING_3, Jdk.JAVA_8, "OwnTransactionCases CallersTransactionCases");
  }

  @Tag("all")
  @TestFactory
  Stream<DynamicTest> onSpring4AndJava8() throws IOException {
    return run(LibraryStack.SPRING_4, Jdk.JAVA_8, COMMON_CASES);
  }

  @Tag("all")
  @TestFactory
  Stream<DynamicTest> onSpring5AndJava8() throws IOException {
    return run(
        LibraryStack.SPRING_5,
        Jdk.JAVA_8,
        COMMON_CASES + "PublisherCases PublisherThreadLocalCases WebAsyncCases AtomikosCases");
  }

  @Tag("all")
  @TestFactory
  Stream<DynamicTest> onJava25() throws IOException {
    return run(
        LibraryStack.CURRENT,
        Jdk.JAVA_25,
        COMMON_CASES + "TimedOutFutureCases PublisherCases VirtualThreadCases");
  }

  @Test
  void theLogSaysOncePerCallerWhichMethodToLockInstead() throws IOException {
    try (Child node =
        start(LibraryStack.CURRENT, Jdk.CURRENT, "OwnTransactionCases CallersTransactionCases")) {
      assertPasses(node, "OwnTransactionCases#theLockSurroundsTheTransactionOfACglibProxy");
      assertPasses(node, "CallersTransactionCases#theReleaseWaitsForTheCommit");
      assertPasses(node, "CallersTransactionCases#theReleaseWaitsForTheCommit");
      assertPasses(node, "CallersTransactionCases#aReadHoldEndsOnReturnSoThatAWriteCanFollow");
      node.closeInput().awaitSuccess();

      assertThat(node.stderr())
          .filteredOn(line -> line.contains("may be stale"))
          .satisfiesExactly(
              line ->
                  assertThat(line)
                      .contains("'k'", "LockedService#plain", "LockedService#unlocked instead"),
              line -> assertThat(line).contains("'k'", "SpringTransactionCases#inTemplate instead"),
              line ->
                  assertThat(line).contains("'rw'", "SpringTransactionCases#inTemplate instead"));
    }
  }

  @Test
  void anAttachReachesASpringThatIsRunningAndAPublisherOutlivesTheDetach() throws IOException {
    String ownTransaction = "OwnTransactionCases#theLockSurroundsTheTransactionOfACglibProxy";
    Jvm jvm =
        forkedJUnit(
            LibraryStack.CURRENT,
            "OwnTransactionCases CallersTransactionCases DetachedPublisherCases");
    Files.writeString(jvm.rulesFile(), rules());
    try (Child node = jvm.start()) {
      assertThat(result(node, ownTransaction)).contains("\"begin body commit end\"");

      Jvm.command("attach", node.pid(), "--rules", jvm.rulesFile()).run().awaitSuccess();
      assertPasses(node, ownTransaction);
      assertPasses(node, "CallersTransactionCases#theReleaseWaitsForTheCommit");
      assertPasses(node, "DetachedPublisherCases#isLockedBeforeTheDetach");

      Jvm.command("detach", node.pid()).run().awaitSuccess();
      await().atMost(Child.PATIENCE).until(() -> REDIS.jedis().clientList().lines().count() == 1);
      assertPasses(node, "DetachedPublisherCases#runsUnlockedAfterTheDetach");
    }
  }

  private static Stream<DynamicTest> run(LibraryStack stack, Jdk jdk, String classes)
      throws IOException {
    Child node = start(stack, jdk, classes);
    List<String> tests =
        Stream.of(node.awaitLine(ForkedJUnit.TESTS).replace(PACKAGE, "").split(" "))
            .skip(1)
            .toList();
    assertThat(tests)
        .extracting(test -> test.substring(0, test.indexOf('#')))
        .contains(classes.split(" "));
    return tests.stream()
        .map(test -> dynamicTest(test, () -> assertPasses(node, test)))
        .onClose(node::close);
  }

  private static Child start(LibraryStack stack, Jdk jdk, String classes) throws IOException {
    return forkedJUnit(stack, classes).on(jdk).rules(rules()).start();
  }

  private static String rules() {
    return "store: {url: '" + REDIS.url() + "', timeout: 60s}";
  }

  private static Jvm forkedJUnit(LibraryStack stack, String classes) throws IOException {
    return stack
        .run(ForkedJUnit.class)
        // Spring's caches are soft, and would keep a class loader until memory ran short.
        .options("-XX:SoftRefLRUPolicyMSPerMB=0")
        .property("java.util.concurrent.ForkJoinPool.common.parallelism", 3)
        .property("redis", REDIS.port())
        .args(Stream.of(classes.split(" ")).map(PACKAGE::concat).toArray());
  }

  private static void assertPasses(Child node, String test) {
    assertThat(result(node, test)).as(() -> test + " in " + node).isEqualTo(ForkedJUnit.PASSED);
  }

  private static String result(Child node, String test) {
    return node.send(PACKAGE + test).awaitLine(ForkedJUnit.RESULT);
  }
}
