package dev.lockweave.languages;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Leftovers;
import dev.lockweave.harness.RedisServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the cases of {@code src/test/kotlin/suspending}, each of which checks its own results. */
@Tag("all")
class SuspendFunctionsIT {
  @AutoClose private static final RedisServer REDIS = RedisServer.start();
  @AutoClose private static Child node;
  private static Path[] classPath;

  @BeforeAll
  static void compile() {
    // The last class path wins, and this one has the libraries whose results the cases return.
    classPath =
        Compilers.kotlin(
            "suspending", "-java-parameters", "-cp", System.getProperty("java.class.path"));
    node = lockedProgram().start();
  }

  private static Jvm program() {
    return Jvm.main("com.acme.suspending.SuspendingKt").classPath(classPath).inheritClassPath();
  }

  private static Jvm lockedProgram() {
    return program()
        .property("redis", REDIS.port())
        .rules("store: {url: '" + REDIS.url() + "', timeout: 60s}\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "waitsWithoutBlockingItsOnlyThread",
        "resumesOnItsOwnDispatcher",
        "reentersWithinOneCoroutine",
        "anOrdinaryCallReentersOnAnyThread",
        "aChildCoroutineDoesNotReenter",
        "runBlockingReentersItsThreadsLock",
        "aFailureReleasesTheLock",
        "aCancelledBodyKeepsItsLockUntilItHasEnded",
        "aCancelledWaiterNeverRuns",
        "onBusyGivesAValueOfTheKotlinType",
        "aValueClassReachesTheCaller",
        "aBodyMayEmitToAFlow",
        "aReturnedJobKeepsTheLock",
        "aScalaFutureKeepsTheLock",
        "aVertxFutureKeepsTheLock",
        "aReactiveTransactionKeepsTheLockUntilItsCommit",
        "aLostLockStopsAReactiveCommitInTheBody",
        "aLostLockStopsAThreadBoundCommitAfterASuspension",
        "aLostLockDoesNotStopTheCommitOfASibling"
      })
  void passes(String name) {
    assertThat(node.ask(name)).as(node::toString).isEqualTo("passed");
  }

  @Test
  void twoNodesLoseNoDeposit() throws Exception {
    assertThat(depositFromTwoNodes(SuspendFunctionsIT::program))
        .as("without the agent")
        .isLessThan(400);
    assertThat(depositFromTwoNodes(SuspendFunctionsIT::lockedProgram)).isEqualTo(400);
  }

  private static int depositFromTwoNodes(Supplier<Jvm> jvm) throws Exception {
    Path account = Files.writeString(Leftovers.folder().resolve("account"), "000");
    try (Child one = jvm.get().start();
        Child other = jvm.get().start()) {
      one.send("deposit " + account);
      other.send("deposit " + account);
      one.awaitLine("passed");
      other.awaitLine("passed");
    }
    return Integer.parseInt(Files.readString(account));
  }
}
