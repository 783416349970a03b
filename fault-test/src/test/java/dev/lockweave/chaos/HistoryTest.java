package dev.lockweave.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.chaos.Fault.DataLoss;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HistoryTest {
  private static final long PID = 1;
  private static final long SECOND = 1_000_000_000L;

  private final History history = new History();

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          one after the other   | 0 | in 1 10 EXCLUSIVE 1 0;out 1 20;told 1 20 RAN;in 2 20 FIXED 1 0;out 2 30;told 2 30 RAN
          two holders           | 1 | in 1 10 EXCLUSIVE 1 0;out 1 21;told 1 21 RAN;in 2 20 FIXED 1 0;out 2 30;told 2 30 RAN
          a reported loss       | 0 | in 1 10 EXCLUSIVE 1 0;out 1 21;told 1 21 LOST;in 2 20 FIXED 1 0;out 2 30;told 2 30 RAN
          one key of several    | 1 | in 1 10 EACH 1,2,3 0;out 1 21;told 1 21 RAN;in 2 20 EACH 5,4,3 0;out 2 30;told 2 30 RAN
          two readers           | 0 | in 1 10 READ 1 0;out 1 21;told 1 21 RAN;in 2 20 READ 1 0;out 2 30;told 2 30 RAN
          a reader and a writer | 1 | in 1 10 WRITE 1 0;out 1 21;told 1 21 RAN;in 2 20 READ 1 0;out 2 30;told 2 30 RAN
          a permit too many     | 1 | in 1 10 SEMAPHORE 1 0;in 2 11 SEMAPHORE 1 0;in 3 12 SEMAPHORE 1 0
          before a kill         | 1 | in 1 10 FAIR 1 0;in 2 99 FAIR 1 0;out 2 120;told 2 120 RAN
          after a kill          | 0 | in 1 10 FAIR 1 0;in 2 100 FAIR 1 0;out 2 120;told 2 120 RAN
          """)
  void overlapsAreCounted(String name, int overlaps, String journal) {
    history.addJournal(PID, Stream.of(journal.split(";")), 0, 100);

    assertThat(history.overlaps()).hasSize(overlaps);
  }

  @ParameterizedTest
  @CsvSource({"FIXED, 999, 1", "FIXED, 1001, 0", "EXCLUSIVE, 1001, 1"})
  void aKilledCallHeldItsLockOnlyUntilAFixedLeaseEnded(CallKind killed, long millis, int overlaps) {
    history.addJournal(PID, Stream.of("in 1 10 " + killed + " 1 0"), 0, 2 * SECOND);
    history.addJournal(
        PID + 1, Stream.of("in 1 " + millis * 1_000_000 + " EXCLUSIVE 1 0"), 0, 2 * SECOND);

    assertThat(history.overlaps()).hasSize(overlaps);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          inside the window                  | 1 | 6 | NONE       | false
          after the window                   | 0 | 7 | NONE       | false
          after a restart                    | 1 | 6 | RESTORABLE | false
          after a restart, with its node away | 0 | 6 | RESTORABLE | true
          with its node away                 | 1 | 6 | NONE       | true
          after the key was deleted          | 0 | 6 | PERMANENT  | false
          """)
  void repeatsAreCounted(String name, int repeats, long second, DataLoss loss, boolean away) {
    history.addJournal(PID, onceAt(0), 0, 0);
    history.addJournal(PID + 1, onceAt(second * SECOND), 0, 0);
    history.addDataLoss(loss, SECOND, 2 * SECOND);
    history.addAbsence(away ? PID : PID + 1, SECOND, 3 * SECOND);

    assertThat(history.repeats()).hasSize(repeats);
  }

  private static Stream<String> onceAt(long time) {
    return Stream.of("in 1 %1$d ONCE 1 %1$d", "out 1 %d", "told 1 %d RAN")
        .map(event -> event.formatted(time));
  }
}
