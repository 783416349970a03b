package dev.lockweave.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.chaos.Fault.DataLoss;
import dev.lockweave.chaos.LostDeposit.Cause;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LostDepositTest {
  private static final long MILLISECOND = 1_000_000;

  private final History history = new History();

  /** The first deposit's method begins at 10 ms, and it calls commit at 20 ms. */
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          deleted during the commit    | 30   | RAN    | 25   | PERMANENT  | 22 | DELETED_DURING_COMMIT
          deleted before the commit    | 30   | RAN    | 25   | PERMANENT  | 15 | RELEASED_DURING_COMMIT
          deleted, and already taken   | 30   | RAN    | 18   | PERMANENT  | 15 | COMMITTED_WITHOUT_LOCK
          the second began first       | 3000 | RAN    | 5    | PERMANENT  | 8  | COMMITTED_WITHOUT_LOCK
          a restart during the commit  | 30   | RAN    | 25   | RESTORABLE | 22 | RELEASED_DURING_COMMIT
          a commit that threw          | 23   | FAILED | 25   | NONE       | 0  | RELEASED_DURING_COMMIT
          a pause during the commit    | 3000 | RAN    | 2020 | NONE       | 0  | EXPIRED_DURING_COMMIT
          a pause, but lease left      | 3000 | RAN    | 500  | NONE       | 0  | RELEASED_DURING_COMMIT
          """)
  void theCauseIsNamed(
      String name,
      long firstEnded,
      String firstResult,
      long secondBegan,
      DataLoss loss,
      long lossAt,
      Cause cause) {
    addDeposit(1, 10, 20, firstEnded, firstResult);
    addDeposit(2, secondBegan, 5000, 5010, "RAN");
    history.addDataLoss(loss, lossAt * MILLISECOND, (lossAt + 1) * MILLISECOND);

    List<LostDeposit> lost =
        LostDeposit.among(List.of(history.commit("2/7"), history.commit("1/7")), history);

    assertThat(lost).extracting(LostDeposit::cause).containsExactly(cause);
    assertThat(lost.get(0).toString())
        .startsWith("Deposit 1/7 was overwritten by 2/7")
        .contains("The first: method at 0.0 ms, commit at 10.0 ms, " + firstResult);
  }

  private void addDeposit(long pid, long began, long commit, long ended, String result) {
    Stream<String> journal =
        Stream.of(
            "in 7 " + began * MILLISECOND + " DEPOSIT 1 0",
            "out 7 " + commit * MILLISECOND,
            "commit 7 " + commit * MILLISECOND,
            "told 7 " + ended * MILLISECOND + " " + result);
    history.addJournal(pid, journal, 0, 0);
  }
}
