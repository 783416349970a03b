package dev.lockweave.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HistoryTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          one after the other   | 0 | in 1 10 EXCLUSIVE 1;out 1 20;told 1 RAN;in 2 20 FIXED 1;out 2 30;told 2 RAN
          two holders           | 1 | in 1 10 EXCLUSIVE 1;out 1 21;told 1 RAN;in 2 20 FIXED 1;out 2 30;told 2 RAN
          a reported loss       | 0 | in 1 10 EXCLUSIVE 1;out 1 21;told 1 LOST;in 2 20 FIXED 1;out 2 30;told 2 RAN
          one key of several    | 1 | in 1 10 EACH 1,2,3;out 1 21;told 1 RAN;in 2 20 EACH 5,4,3;out 2 30;told 2 RAN
          two readers           | 0 | in 1 10 READ 1;out 1 21;told 1 RAN;in 2 20 READ 1;out 2 30;told 2 RAN
          a reader and a writer | 1 | in 1 10 WRITE 1;out 1 21;told 1 RAN;in 2 20 READ 1;out 2 30;told 2 RAN
          a permit too many     | 1 | in 1 10 SEMAPHORE 1;in 2 11 SEMAPHORE 1;in 3 12 SEMAPHORE 1
          before a kill         | 1 | in 1 10 FAIR 1;in 2 99 FAIR 1;out 2 120;told 2 RAN
          after a kill          | 0 | in 1 10 FAIR 1;in 2 100 FAIR 1;out 2 120;told 2 RAN
          """)
  void theCheckerCountsOverlaps(String name, int overlaps, String journal) {
    History history = new History();
    history.add("worker", Stream.of(journal.split(";")), 0, 100);
    assertThat(history.overlaps()).hasSize(overlaps);
  }
}
