package dev.lockweave.chaos;

import dev.lockweave.chaos.Lock.Outcome;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a run showed. */
record Verdict(
    History history, List<String> faults, List<String> overlaps, List<String> leftovers) {
  boolean passed() {
    return overlaps.isEmpty() && leftovers.isEmpty();
  }

  @Override
  public String toString() {
    String counts =
        String.format(
            Locale.ROOT,
            "%,d calls ran, %,d were busy, %,d met an outage and %,d were told of a loss, under %d"
                + " faults.%nUnreported overlaps: %d. Locks left: %d.",
            history.calls(Outcome.RAN),
            history.calls(Outcome.BUSY),
            history.calls(Outcome.UNAVAILABLE),
            history.calls(Outcome.LOST),
            faults.size(),
            overlaps.size(),
            leftovers.size());
    return Stream.of(Stream.of(counts), overlaps.stream().limit(5), leftovers.stream().limit(5))
        .flatMap(lines -> lines)
        .collect(Collectors.joining(System.lineSeparator()));
  }
}
