package dev.lockweave.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Project;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** That the benchmarks run and can fail; never how fast anything is. */
class BenchIT {
  private record StoreInEachJvm(String store, String url, long cpuNanos) implements Backend {
    StoreInEachJvm() {
      this("local", "local", 0);
    }

    @Override
    public void clear() {}

    @Override
    public void close() {}
  }

  @Test
  void aMedianRangeIsTheMedianWithTheExtremes() {
    assertThat(MedianRange.of(List.of(9.0, 1.0, 2.0), x -> x)).isEqualTo(new MedianRange(2, 1, 9));
    assertThat(MedianRange.of(List.of(9.0, 1.0, 2.0, 4.0), x -> x))
        .isEqualTo(new MedianRange(3, 1, 9));
  }

  @Test
  @Tag("all")
  void aContenderThatDoesNotExcludeFailsTheRun() {
    try (var pool = new WorkerPool(new StoreInEachJvm(), new BenchOptions())) {
      assertThatThrownBy(() -> pool.check(Contender.YAML, Workload.of(1, 1)))
          .hasMessageContainingAll("Lockweave", "overlap");
    }
  }

  @Test
  @Tag("all")
  void theHotKeyComparisonChecksAndReportsEveryContender() {
    Jvm jvm =
        Jvm.main(BenchCommand.class)
            .inheritClassPath()
            .property("lockweave.root", Project.file(""))
            .args("exclusive", "--load=one key", "--rounds=1", "--seconds=0.1", "--warm-up=0");
    try (Child bench = jvm.start().patience(Duration.ofMinutes(10))) {
      assertThat(String.join("\n", bench.awaitSuccess().stdout()))
          .contains("| Lockweave, YAML", "| Lockweave, annotation", "| `RLock`", "| `tryLock`")
          .contains("| lock4j", "| `RedisLockRegistry`", "the worst wait of `RLock`");
    }
  }
}
