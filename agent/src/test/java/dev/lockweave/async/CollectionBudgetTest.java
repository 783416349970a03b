package dev.lockweave.async;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CollectionBudgetTest {
  @ParameterizedTest
  @ValueSource(longs = {50, 1_000, 10_000})
  void collectionsTakeOnePercentOfAnHourEvenAfterAnIdleDay(long pauseMillis) {
    long pause = MILLISECONDS.toNanos(pauseMillis);
    long start = HOURS.toNanos(24);
    CollectionBudget budget = new CollectionBudget(0);
    long spent = 0;

    for (long now = start; now < start + HOURS.toNanos(1); now += SECONDS.toNanos(1)) {
      if (budget.allowsCollection(now)) {
        budget.charge(now, pause);
        spent += pause;
      }
    }

    assertThat(spent).isBetween(SECONDS.toNanos(36), SECONDS.toNanos(36 + 2) + pause);
  }
}
