package dev.lockweave.chaos;

import static java.util.stream.Collectors.joining;

import dev.lockweave.chaos.LockClient.Outcome;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * What a run showed.
 *
 * @param totals a line on the deposits, or empty if none were made
 */
record RunResult(
    History history,
    List<String> faults,
    List<String> overlaps,
    List<String> repeats,
    List<LostDeposit> lostDeposits,
    String totals,
    List<String> stuckWorkers,
    List<String> leftovers) {
  private static final int EXAMPLES = 10;

  boolean passed() {
    return violations().allMatch(List::isEmpty);
  }

  @Override
  public String toString() {
    String counts =
        String.format(
            Locale.ROOT,
            "%,d calls ran, %,d were busy, %,d met an outage, %,d were told of a loss and %,d failed"
                + " otherwise, under %d faults. %s%nUnreported overlaps: %d. Repeats inside a"
                + " window: %d. Lost updates: %d, and %d more that no lease can prevent. Stuck workers: %d. Locks left: %d.",
            history.calls(Outcome.RAN),
            history.calls(Outcome.BUSY),
            history.calls(Outcome.UNAVAILABLE),
            history.calls(Outcome.LOST),
            history.calls(Outcome.FAILED),
            faults.size(),
            totals,
            overlaps.size(),
            repeats.size(),
            describeLostDeposits(false).size(),
            describeLostDeposits(true).size(),
            stuckWorkers.size(),
            leftovers.size());
    return Stream.of(
            Stream.of(counts),
            violations().flatMap(found -> found.stream().limit(EXAMPLES)),
            describeLostDeposits(true).stream().limit(EXAMPLES))
        .flatMap(lines -> lines)
        .collect(joining(System.lineSeparator()));
  }

  private Stream<List<String>> violations() {
    return Stream.of(overlaps, repeats, describeLostDeposits(false), stuckWorkers, leftovers);
  }

  private List<String> describeLostDeposits(boolean unavoidable) {
    return lostDeposits.stream()
        .filter(lost -> lost.cause().unavoidable == unavoidable)
        .map(LostDeposit::toString)
        .toList();
  }
}
