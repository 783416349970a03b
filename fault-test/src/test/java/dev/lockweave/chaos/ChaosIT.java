package dev.lockweave.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class ChaosIT {
  @Test
  void thePromiseHoldsOnOneRedis() {
    assertSurvivesEachOnce("SINGLE", "link|server$|empty$|a.worker$");
  }

  /** The faults of a worker's heap and log are the same on every store of a kind. */
  @Tag("all")
  @ParameterizedTest
  @CsvSource({
    "SINGLE, new|keys|heap|log",
    "SENTINEL, ^(?!.*(heap|log))",
    "CLUSTER, ^(?!.*(heap|log|new))",
    "PROXY, server|keys",
    "QUORUM, ^(?!.*(heap|log))",
    "POSTGRES, ^(?!.*(log|new))",
    "MARIADB, ^(?!.*(heap|log|new))"
  })
  void thePromiseHoldsOn(String store, String faults) {
    assertSurvivesEachOnce(store, faults);
  }

  @Test
  @Tag("all")
  void depositsInTheCallersTransactionsAddUp() {
    RunResult result = run("--rounds 1 --calm 300 --seconds 600 --transactions --faults a.worker$");

    assertThat(result.passed()).as("%s", result).isTrue();
    assertThat(result.history().executions(CallKind.DEPOSIT)).isNotEmpty();
  }

  @Test
  void theCheckerCatchesABrokenLock() {
    RunResult result = run("--lock BROKEN --faults link --calls 5000 --seconds 600 --calm 1000");

    assertThat(result.overlaps()).isNotEmpty();
    assertThat(result.leftovers()).singleElement().asString().contains("forgotten");
  }

  private static void assertSurvivesEachOnce(String store, String faults) {
    RunResult result =
        run("--rounds 1 --calm 300 --seconds 600 --store " + store + " --faults " + faults);

    assertThat(result.passed()).as("%s", result).isTrue();
    // Telling every call of a loss would pass the checks as well.
    assertThat(result.history().calls(LockClient.Outcome.RAN))
        .isGreaterThan(5 * result.history().calls(LockClient.Outcome.LOST));
  }

  private static RunResult run(String options) {
    Chaos chaos = new Chaos();
    new CommandLine(chaos).parseArgs(options.split(" "));
    return chaos.run();
  }
}
