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
record GrowthBenchmark(
    String what, int usual, double limit, Contender contender, IntFunction<Workload> load) {
  /** For a size that multiplies the work of one call. */
  static final int LINEAR = 10;

  /** For a size that leaves the work of one call as it is; the slack is for caches and noise. */
  private static final int FLAT = 2;

  /** A smaller difference between two live heaps is noise. */
  private static final double NOISE_MEGABYTES = 1;

  private static final List<GrowthBenchmark> ALL =
      List.of(
          new GrowthBenchmark("Keys in use", 1000, FLAT, YAML, n -> Workload.of(64, n)),
          new GrowthBenchmark("Waiters", 32, 1.3, YAML, n -> Workload.of(n, 1)),
          new GrowthBenchmark(
              "Keys in one call", 100, LINEAR, EACH, n -> Workload.of(1, 1).keysPerCall(n)),
          new GrowthBenchmark(
              "Characters in a key", 2000, LINEAR, YAML, n -> Workload.of(64, 64).keyLength(n)),
          new GrowthBenchmark(
              "Characters digested",
              2000,
              LINEAR,
              DIGEST,
              n -> Workload.of(64, Workload.FRESH).keyLength(n)));

  record Cost(MedianRange time, long addedHeap) {
    double megabytes() {
      return addedHeap / 1e6;
    }
  }

  static void report(BenchOptions options) throws Exception {
    MarkdownReport.table(
        "Ten times the size",
        "Size",
        "Time",
        "Time at 10x",
        "Added heap, MB",
        "Added heap at 10x",
        "Target");
    if (options.load.matcher("Rules").find()) {
      StartUpBenchmark.reportGrowth(options);
    }
    try (var pool = new WorkerPool(RedisBackend.single(), options)) {
      for (GrowthBenchmark growth : ALL) {
        if (options.load.matcher(growth.what).find()) {
          growth.measure(pool, options);
        }
      }
    }
  }

  static void row(String what, double limit, Cost usual, Cost tenfold) {
    double slower = tenfold.time.median() / usual.time.median();
    double larger = tenfold.megabytes() / Math.max(NOISE_MEGABYTES, usual.megabytes());
    String target = "time within %sx, heap within %dx".formatted(limit, LINEAR);
    MarkdownReport.row(
        what,
        usual.time,
        tenfold.time,
        usual.megabytes(),
        tenfold.megabytes(),
        MarkdownReport.verdict(target, slower <= limit && larger <= LINEAR));
  }

  private void measure(WorkerPool pool, BenchOptions options) throws InterruptedException {
    Workload small = load.apply(usual);
    Workload large = load.apply(10 * usual);
    pool.check(contender, small);
    // Taken first, so that whatever the rounds leave behind counts as added.
    long base = pool.heap(contender, Workload.of(1, Workload.FRESH));
    var results =
        RoundScheduler.warmed(List.of(small, large), options, one -> pool.run(contender, one));
    row(
        what + ": " + usual + " (µs/call)",
        limit,
        new Cost(micros(results.get(small)), pool.heap(contender, small) - base),
        new Cost(micros(results.get(large)), pool.heap(contender, large) - base));
  }

  private static MedianRange micros(List<RoundResult> rounds) {
    return MedianRange.of(rounds, RoundResult::micros);
  }
}
