package dev.lockweave.bench;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What Lockweave should reach beside the best of some peers. */
record Target(Figure figure, double times, List<Contender> peers) {
  enum Figure {
    RATE,
    WORST_WAIT
  }

  static Target rate(double times, Contender... peers) {
    return new Target(Figure.RATE, times, List.of(peers));
  }

  static Target worstWait(Contender peer) {
    return new Target(Figure.WORST_WAIT, 1, List.of(peer));
  }

  /** Empty if none of the peers ran. */
  Optional<String> verdict(Contender ours, Map<Contender, List<Sample>> results) {
    boolean rate = figure == Figure.RATE;
    return peers.stream()
        .filter(results::containsKey)
        .max(Comparator.comparingDouble(peer -> of(results.get(peer))))
        .map(
            peer -> {
              double ratio = of(results.get(ours)) / of(results.get(peer));
              return Markdown.verdict(
                  "%s: %sx the %s of %s; target %s %sx"
                      .formatted(
                          ours.label,
                          Markdown.number(ratio),
                          rate ? "rate" : "worst wait",
                          peer.label,
                          rate ? "at least" : "at most",
                          times),
                  rate ? ratio >= times : ratio <= times);
            });
  }

  private double of(List<Sample> rounds) {
    return figure == Figure.RATE
        ? Spread.of(rounds, Sample::rate).median()
        : Spread.of(rounds, Sample::worstWaitMillis).max();
  }
}
