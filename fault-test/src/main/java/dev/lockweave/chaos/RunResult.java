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
    List<String> lostUpdates,
    String totals,
    List<String> stuckWorkers,
    List<String> leftovers) {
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
                + " window: %d. Lost updates: %d. Stuck workers: %d. Locks left: %d.",
            history.calls(Outcome.RAN),
            history.calls(Outcome.BUSY),
            history.calls(Outcome.UNAVAILABLE),
            history.calls(Outcome.LOST),
            history.calls(Outcome.FAILED),
            faults.size(),
            totals,
            overlaps.size(),
            repeats.size(),
            lostUpdates.size(),
            stuckWorkers.size(),
            leftovers.size());
    return Stream.concat(Stream.of(counts), violations().flatMap(found -> found.stream().limit(3)))
        .collect(joining(System.lineSeparator()));
  }

  private Stream<List<String>> violations() {
    return Stream.of(overlaps, repeats, lostUpdates, stuckWorkers, leftovers);
  }
}
