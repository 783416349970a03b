package dev.lockweave.bench;

import static dev.lockweave.bench.Contender.DIGEST;
import static dev.lockweave.bench.Contender.EACH;
import static dev.lockweave.bench.Contender.YAML;

import java.util.List;
import java.util.function.IntFunction;

/** Time and memory at the usual size of a thing, and at ten times that. */
record Growth(String what, int usual, Contender contender, IntFunction<Load> load) {
  private static final List<Growth> ALL =
      List.of(
          new Growth("Keys in use", 1000, YAML, size -> Load.of(64, size)),
          new Growth("Keys in one call", 100, EACH, size -> Load.of(1, 1).keysPerCall(size)),
          new Growth("Waiters", 32, YAML, size -> Load.of(size, 1)),
          new Growth("Characters in a key", 2000, YAML, size -> Load.of(64, 64).keyLength(size)),
          new Growth(
              "Characters digested",
              2000,
              DIGEST,
              size -> Load.of(64, Load.FRESH).keyLength(size)));

  static void report(Options options) throws Exception {
    Markdown.table(
        "Ten times the size", "Size", "Time", "Time at 10x", "Heap, MB", "Heap at 10x", "Target");
    StartUp.reportGrowth(options);
    try (var fleet = new Fleet(RedisBackend.single(), options)) {
      for (Growth growth : ALL) {
        growth.measure(fleet, options);
      }
    }
  }

  static void row(String what, Spread time, Spread tenfoldTime, double heap, double tenfoldHeap) {
    double slower = tenfoldTime.median() / time.median();
    double larger = tenfoldHeap / heap;
    String target =
        "time %sx, heap %sx; at most 10x"
            .formatted(Markdown.number(slower), Markdown.number(larger));
    Markdown.row(
        what,
        time,
        tenfoldTime,
        heap / 1e6,
        tenfoldHeap / 1e6,
        Markdown.verdict(target, slower <= 10 && larger <= 10));
  }

  private void measure(Fleet fleet, Options options) throws InterruptedException {
    Load small = load.apply(usual);
    Load large = load.apply(10 * usual);
    fleet.check(contender, small);
    var results = Rounds.warmed(List.of(small, large), options, one -> fleet.run(contender, one));
    row(
        what + ": " + usual + " (µs/call)",
        Spread.of(results.get(small), round -> 1e6 / round.rate()),
        Spread.of(results.get(large), round -> 1e6 / round.rate()),
        fleet.heap(contender, small),
        fleet.heap(contender, large));
  }
}
