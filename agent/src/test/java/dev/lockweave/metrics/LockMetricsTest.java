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

    assertThat(keys.top()).extracting(each -> each.key).hasSize(10).startsWith("hottest", "hot");
    assertThat(keys.isComplete()).isFalse();
    for (TopKeys.KeyCount each : keys.top()) {
      long actual = truth.get(each.key);
      assertThat(each.count).isBetween(each.isExact() ? actual : 1, actual);
    }
  }

  @Test
  void keysThatEachComeUpOnceAreStillListedHoweverManyThereAre() {
    TopKeys keys = new TopKeys();
    for (int i = 1; i <= 1000; i++) {
      keys.count("key-" + i);

      assertThat(keys.top()).hasSize(Math.min(i, 10)).allMatch(each -> each.count == 1);
    }
  }

  @Test
  void aKeyThatBecomesHotLateTakesTheLeadWithItsCountMarkedAsABound() {
    TopKeys keys = new TopKeys();
    for (int i = 0; i < 10_000; i++) {
      keys.count("early-" + i % 100);
    }
    for (int i = 0; i < 100_000; i++) {
      keys.count(i % 10 == 0 && i > 50_000 ? "late" : "cold-" + i);
    }

    assertThat(keys.top().get(0).key).isEqualTo("late");
    assertThat(keys.top().get(0).isExact()).isFalse();
  }
}
