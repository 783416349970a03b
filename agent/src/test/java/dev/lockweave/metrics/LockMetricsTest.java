package dev.lockweave.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LockMetricsTest {
  @Test
  void aDurationOnABoundCountsInThatBucket() {
    DurationHistogram histogram = new DurationHistogram();
    double[] bounds = DurationHistogram.bounds();
    for (double bound : bounds) {
      histogram.record(Math.round(bound * 1e9));
    }
    histogram.record(Math.round(bounds[bounds.length - 1] * 1e9) + 1);

    assertThat(histogram.counts()).hasSize(bounds.length + 1).containsOnly(1);
  }

  @Test
  void durationsAreSummed() {
    DurationHistogram histogram = new DurationHistogram();
    histogram.record(1_500_000_000);
    histogram.record(250_000_000);

    assertThat(histogram.totalSeconds()).isEqualTo(1.75);
  }

  @Test
  void hotKeysStandOutAmongAnyNumberOfOthersAndAreNeverOvercounted() {
    TopKeys keys = new TopKeys();
    Map<String, Long> truth = new HashMap<>();
    Random random = new Random(8);
    for (int i = 0; i < 200_000; i++) {
      int draw = random.nextInt(100);
      String key = draw < 10 ? "hottest" : draw < 15 ? "hot" : "cold-" + i;
      keys.count(key);
      truth.merge(key, 1L, Long::sum);
    }

    assertThat(keys.top().keySet()).hasSizeLessThanOrEqualTo(10).startsWith("hottest", "hot");
    keys.top().forEach((key, count) -> assertThat(count).isBetween(1L, truth.get(key)));
  }
}
