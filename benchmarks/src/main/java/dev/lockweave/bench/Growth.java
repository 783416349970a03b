package dev.lockweave.bench;

import static dev.lockweave.bench.Contender.DIGEST;
import static dev.lockweave.bench.Contender.EACH;
import static dev.lockweave.bench.Contender.YAML;

import java.util.List;
import java.util.function.IntFunction;

/**
 * Time and memory at the usual size of a thing, and at ten times that.
 *
 * @param limit how many times slower one call may become
 */
record Growth(String what, int usual, int limit, Contender contender, IntFunction<Load> load) {
  /** For a size that multiplies the work of one call. */
  static final int LINEAR = 10;

  /** For a size that leaves the work of one call as it is; the slack is for caches and noise. */
  private static final int FLAT = 2;

  /** A smaller difference between two live heaps is noise. */
  private static final double LEAST_MEGABYTES = 1;

  private static final List<Growth> ALL =
      List.of(
          new Growth("Keys in use", 1000, FLAT, YAML, n -> Load.of(64, n)),
          new Growth("Waiters", 32, FLAT, YAML, n -> Load.of(n, 1)),
          new Growth("Keys in one call", 100, LINEAR, EACH, n -> Load.of(1, 1).keysPerCall(n)),
          new Growth("Characters in a key", 2000, LINEAR, YAML, n -> Load.of(64, 64).keyLength(n)),
          new Growth(
              "Characters digested",
              2000,
              LINEAR,
              DIGEST,
              n -> Load.of(64, Load.FRESH).keyLength(n)));

  record Cost(Spread time, long addedHeap) {
    double megabytes() {
      return addedHeap / 1e6;
    }
  }

  static void report(Options options) throws Exception {
    Markdown.table(
        "Ten times the size",
        "Size",
        "Time",
        "Time at 10x",
        "Added heap, MB",
        "Added heap at 10x",
        "Target");
    StartUp.reportGrowth(options);
    try (var fleet = new Fleet(RedisBackend.single(), options)) {
      for (Growth growth : ALL) {
        growth.measure(fleet, options);
      }
    }
  }

  static void row(String what, int limit, Cost usual, Cost tenfold) {
    double slower = tenfold.time.median() / usual.time.median();
    double larger = tenfold.megabytes() / Math.max(LEAST_MEGABYTES, usual.megabytes());
    String target = "time within %dx, heap within %dx".formatted(limit, LINEAR);
    Markdown.row(
        what,
        usual.time,
        tenfold.time,
        usual.megabytes(),
        tenfold.megabytes(),
        Markdown.verdict(target, slower <= limit && larger <= LINEAR));
  }

  private void measure(Fleet fleet, Options options) throws InterruptedException {
    Load small = load.apply(usual);
    Load large = load.apply(10 * usual);
    fleet.check(contender, small);
    // Taken first, so that whatever the rounds leave behind counts as added.
    long base = fleet.heap(contender, Load.of(1, Load.FRESH));
    var results = Rounds.warmed(List.of(small, large), options, one -> fleet.run(contender, one));
    row(
        what + ": " + usual + " (µs/call)",
        limit,
        new Cost(micros(results.get(small)), fleet.heap(contender, small) - base),
        new Cost(micros(results.get(large)), fleet.heap(contender, large) - base));
  }

  private static Spread micros(List<Sample> rounds) {
    return Spread.of(rounds, round -> 1e6 / round.rate());
  }
}
