package dev.lockweave.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class ChaosIT {
  private static RunResult run(String options) {
    Chaos chaos = new Chaos();
    new CommandLine(chaos).parseArgs(options.split(" "));
    return chaos.run();
  }

  private static void survivesEachFaultOnce(String store) {
    RunResult verdict = run("--rounds 1 --calm 300 --seconds 600 --store " + store);
    assertThat(verdict.passed()).as("%s", verdict).isTrue();
    // Telling every call of a loss would pass the check as well.
    assertThat(verdict.history().calls(Locker.Outcome.RAN))
        .isGreaterThan(5 * verdict.history().calls(Locker.Outcome.LOST));
  }

  @Test
  void thePromiseHoldsOnOneRedis() {
    survivesEachFaultOnce("SINGLE");
  }

  @Tag("all")
  @ParameterizedTest
  @ValueSource(strings = {"SENTINEL", "CLUSTER", "QUORUM", "POSTGRES", "MARIADB"})
  void thePromiseHoldsOn(String store) {
    survivesEachFaultOnce(store);
  }

  @Test
  void theCheckerCatchesABrokenLock() {
    RunResult verdict = run("--lock BROKEN --calls 5000 --seconds 600 --calm 1000");
    assertThat(verdict.overlaps()).isNotEmpty();
    assertThat(verdict.leftovers()).singleElement().asString().contains("forgotten");
  }
}
