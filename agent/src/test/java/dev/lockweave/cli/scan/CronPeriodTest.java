package dev.lockweave.cli.scan;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CronPeriodTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          * * * * * *           | PT1S
          0 */7 * * * *         | PT4M
          0 5/20 9-17 * * ?     | PT20M
          0 0 1,23 * * *        | PT2H
          0 0 1,23 * * MON      | PT22H
          0 0 2 * * mon-fri     | P1D
          0 0 2 ? * 7           | P7D
          @monthly              | P28D
          0 0 0 L * *           |
          0 0 0 30 FEB *        |
          0 */0 * * * *         |
          ${billing.cron}       |
          """)
  void theShortestGapBetweenRunsIsFoundOrElseUnknown(String cron, Duration gap) {
    assertThat(CronPeriod.shortestGap(cron).orElse(null)).isEqualTo(gap);
  }
}
