package dev.lockweave.bench;

import dev.lockweave.bench.ApplicationLauncher.Footprint;
import dev.lockweave.bench.ApplicationLauncher.Setup;
import dev.lockweave.bench.ApplicationLauncher.Start;
import dev.lockweave.bench.GrowthBenchmark.Cost;
import dev.lockweave.harness.Jvm;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** What the agent adds to a JVM's start, and what it keeps when idle. */
record StartUpBenchmark(ApplicationLauncher launcher, BenchOptions options) {
  static void report(BenchOptions options) throws IOException, InterruptedException {
    try (var launcher = new ApplicationLauncher(options)) {
      var startUp = new StartUpBenchmark(launcher, options);
      var none = new Setup("no agent", () -> launcher.plain(1), 0);
      var lockweave = new Setup("Lockweave, 10 rules", none.application(), 10);
      startUp.firstClass(none, lockweave);
      startUp.springBoot();
      startUp.idle(none, lockweave);
    }
  }

  static void reportGrowth(BenchOptions options) throws IOException, InterruptedException {
    try (var launcher = new ApplicationLauncher(options)) {
      Supplier<Jvm> application = () -> launcher.plain(ApplicationLauncher.CLASSES);
      var usual = new Setup("100 rules", application, 100);
      var tenfold = new Setup("1000 rules", application, 1000);
      var none = new Setup("no agent", application, 0);
      var starts = new StartUpBenchmark(launcher, options).starts(none, usual, tenfold);
      double baselineMillis = millis(starts.get(none));
      long base = launcher.idle(none).heap();
      GrowthBenchmark.row(
          "Rules: 100 (ms added to start-up)",
          GrowthBenchmark.LINEAR,
          new Cost(
              MedianRange.of(starts.get(usual), start -> start.millis() - baselineMillis),
              launcher.idle(usual).heap() - base),
          new Cost(
              MedianRange.of(starts.get(tenfold), start -> start.millis() - baselineMillis),
              launcher.idle(tenfold).heap() - base));
    }
  }

  private void firstClass(Setup none, Setup lockweave) throws InterruptedException {
    var other = new Setup("OpenTelemetry", launcher::withOpenTelemetry, 0);
    var starts = table("Start-up, until the first woven class has loaded", none, lockweave, other);
    double baselineMillis = millis(starts.get(none));
    double share =
        (millis(starts.get(lockweave)) - baselineMillis)
            / (millis(starts.get(other)) - baselineMillis);
    String target = "Lockweave adds %sx what OpenTelemetry adds; target at most 0.1x";
    System.out.println(
        "- "
            + MarkdownReport.verdict(target.formatted(MarkdownReport.number(share)), share <= 0.1));
  }

  private void springBoot() throws InterruptedException {
    var none = new Setup("no agent", launcher::springBoot, 0);
    var few = new Setup("Lockweave, 10 rules", launcher::springBoot, 10);
    var many = new Setup("Lockweave, 1,000 rules", launcher::springBoot, 1000);
    var starts = table("Spring Boot start-up, with 100 classes to weave", none, few, many);
    for (Setup lockweave : List.of(few, many)) {
      double percent = 100 * (millis(starts.get(lockweave)) / millis(starts.get(none)) - 1);
      int limit = lockweave.equals(few) ? 10 : 20;
      String target =
          "%s: adds %s%%; target under %d%%"
              .formatted(lockweave.label(), MarkdownReport.number(percent), limit);
      System.out.println("- " + MarkdownReport.verdict(target, percent < limit));
    }
  }

  private void idle(Setup none, Setup lockweave) throws InterruptedException {
    Footprint without = launcher.idle(none);
    Footprint with = launcher.idle(lockweave);
    long threads = with.threads() - without.threads();
    double megabytes = (with.heap() - without.heap()) / 1e6;
    MarkdownReport.table("Idle", "Resource", "Added by the agent", "Target");
    MarkdownReport.row("Threads", threads, MarkdownReport.verdict("at most 6", threads <= 6));
    MarkdownReport.row(
        "Live heap, MB", megabytes, MarkdownReport.verdict("at most 20", megabytes <= 20));
  }

  private Map<Setup, List<Start>> table(String heading, Setup... setups)
      throws InterruptedException {
    var starts = starts(setups);
    MarkdownReport.table(heading, "Agent", "Time, ms", "CPU, ms", "Then a first call, ms");
    starts.forEach(
        (setup, rounds) ->
            MarkdownReport.row(
                setup.label(),
                MedianRange.of(rounds, Start::millis),
                MedianRange.of(rounds, Start::cpuMillis),
                MedianRange.of(rounds, Start::firstCallMillis)));
    System.out.println();
    return starts;
  }

  private Map<Setup, List<Start>> starts(Setup... setups) throws InterruptedException {
    // Brings the jars into the page cache.
    RoundScheduler.interleave(List.of(setups), Math.min(1, options.warmUp), launcher::start);
    return RoundScheduler.interleave(List.of(setups), options.rounds, launcher::start);
  }

  private static double millis(List<Start> starts) {
    return MedianRange.of(starts, Start::millis).median();
  }
}
