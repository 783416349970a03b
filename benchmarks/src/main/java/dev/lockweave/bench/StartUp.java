package dev.lockweave.bench;

import dev.lockweave.bench.Growth.Cost;
import dev.lockweave.bench.Launcher.Footprint;
import dev.lockweave.bench.Launcher.Setup;
import dev.lockweave.bench.Launcher.Start;
import dev.lockweave.harness.Jvm;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** What the agent adds to a JVM's start, and what it keeps when idle. */
record StartUp(Launcher launcher, Options options) {
  static void report(Options options) throws IOException, InterruptedException {
    try (var launcher = new Launcher(options)) {
      var startUp = new StartUp(launcher, options);
      var none = new Setup("no agent", () -> launcher.plain(1), 0);
      var ours = new Setup("Lockweave, 10 rules", none.application(), 10);
      startUp.firstClass(none, ours);
      startUp.springBoot();
      startUp.idle(none, ours);
    }
  }

  static void reportGrowth(Options options) throws IOException, InterruptedException {
    try (var launcher = new Launcher(options)) {
      Supplier<Jvm> application = () -> launcher.plain(Launcher.CLASSES);
      var usual = new Setup("100 rules", application, 100);
      var tenfold = new Setup("1000 rules", application, 1000);
      var none = new Setup("no agent", application, 0);
      var starts = new StartUp(launcher, options).starts(none, usual, tenfold);
      double bare = millis(starts.get(none));
      long base = launcher.idle(none).heap();
      Growth.row(
          "Rules: 100 (ms added to start-up)",
          Growth.LINEAR,
          new Cost(
              Spread.of(starts.get(usual), start -> start.millis() - bare),
              launcher.idle(usual).heap() - base),
          new Cost(
              Spread.of(starts.get(tenfold), start -> start.millis() - bare),
              launcher.idle(tenfold).heap() - base));
    }
  }

  private void firstClass(Setup none, Setup ours) throws InterruptedException {
    var other = new Setup("OpenTelemetry", launcher::withOpenTelemetry, 0);
    var starts = table("Start-up, until the first woven class has loaded", none, ours, other);
    double bare = millis(starts.get(none));
    double share = (millis(starts.get(ours)) - bare) / (millis(starts.get(other)) - bare);
    String target = "Lockweave adds %sx what OpenTelemetry adds; target at most 0.1x";
    System.out.println(
        "- " + Markdown.verdict(target.formatted(Markdown.number(share)), share <= 0.1));
  }

  private void springBoot() throws InterruptedException {
    var none = new Setup("no agent", launcher::springBoot, 0);
    var few = new Setup("Lockweave, 10 rules", launcher::springBoot, 10);
    var many = new Setup("Lockweave, 1,000 rules", launcher::springBoot, 1000);
    var starts = table("Spring Boot start-up, with 100 classes to weave", none, few, many);
    for (Setup ours : List.of(few, many)) {
      double percent = 100 * (millis(starts.get(ours)) / millis(starts.get(none)) - 1);
      String target = ours.label() + ": adds " + Markdown.number(percent) + "%; target under 10%";
      System.out.println("- " + Markdown.verdict(target, percent < 10));
    }
  }

  private void idle(Setup none, Setup ours) throws InterruptedException {
    Footprint without = launcher.idle(none);
    Footprint with = launcher.idle(ours);
    long threads = with.threads() - without.threads();
    double megabytes = (with.heap() - without.heap()) / 1e6;
    Markdown.table("Idle", "Resource", "Added by the agent", "Target");
    Markdown.row("Threads", threads, Markdown.verdict("at most 6", threads <= 6));
    Markdown.row("Live heap, MB", megabytes, Markdown.verdict("at most 20", megabytes <= 20));
  }

  private Map<Setup, List<Start>> table(String heading, Setup... setups)
      throws InterruptedException {
    var starts = starts(setups);
    Markdown.table(heading, "Agent", "Time, ms", "CPU, ms");
    starts.forEach(
        (setup, rounds) ->
            Markdown.row(
                setup.label(),
                Spread.of(rounds, Start::millis),
                Spread.of(rounds, Start::cpuMillis)));
    System.out.println();
    return starts;
  }

  private Map<Setup, List<Start>> starts(Setup... setups) throws InterruptedException {
    // Brings the jars into the page cache.
    Rounds.interleave(List.of(setups), Math.min(1, options.warmUp), launcher::start);
    return Rounds.interleave(List.of(setups), options.rounds, launcher::start);
  }

  private static double millis(List<Start> starts) {
    return Spread.of(starts, Start::millis).median();
  }
}
