package dev.lockweave.bench;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What Lockweave should reach beside the best of some peers. */
record PerformanceTarget(Figure figure, double times, List<Contender> peers) {
  enum Figure {
    RATE,
    WORST_WAIT
  }

  static PerformanceTarget rate(double times, Contender... peers) {
    return new PerformanceTarget(Figure.RATE, times, List.of(peers));
  }

  static PerformanceTarget worstWait(Contender peer) {
    return new PerformanceTarget(Figure.WORST_WAIT, 1, List.of(peer));
  }

  /** Empty if none of the peers ran. */
  Optional<String> verdict(Contender lockweave, Map<Contender, List<RoundResult>> results) {
    boolean rate = figure == Figure.RATE;
    return peers.stream()
        .filter(results::containsKey)
        .max(Comparator.comparingDouble(peer -> of(results.get(peer))))
        .map(
            peer -> {
              double ratio = of(results.get(lockweave)) / of(results.get(peer));
              return MarkdownReport.verdict(
                  "%s: %sx the %s of %s; target %s %sx"
                      .formatted(
                          lockweave.label,
                          MarkdownReport.number(ratio),
                          rate ? "rate" : "worst wait",
                          peer.label,
                          rate ? "at least" : "at most",
                          times),
                  rate ? ratio >= times : ratio <= times);
            });
  }

  private double of(List<RoundResult> rounds) {
    return figure == Figure.RATE
        ? MedianRange.of(rounds, RoundResult::rate).median()
        : MedianRange.of(rounds, RoundResult::worstWaitMillis).max();
  }
}
