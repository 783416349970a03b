package dev.lockweave.bench;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Lockweave and its peers under one load: one table of the report. */
record Comparison(
    String name, Workload load, List<Contender> lockweave, PerformanceTarget... targets) {
  void run(WorkerPool pool, BenchOptions options) throws InterruptedException {
    String heading = name + ": " + load;
    Stream<Contender> baseline =
        options.baseline.stream()
            .filter(jar -> lockweave.contains(Contender.YAML))
            .map(jar -> Contender.BASELINE);
    List<Contender> contenders =
        Stream.of(
                lockweave.stream(),
                baseline,
                Stream.of(targets).flatMap(target -> target.peers().stream()))
            .flatMap(group -> group)
            .distinct()
            .filter(contender -> options.only.matcher(contender.label).find())
            .toList();
    if (contenders.isEmpty() || !options.load.matcher(heading).find()) {
      return;
    }
    for (Contender contender : contenders) {
      pool.check(contender, load);
    }
    print(
        heading,
        RoundScheduler.warmed(contenders, options, contender -> pool.run(contender, load)));
  }

  static <C> void printTable(
      String heading, Map<C, List<RoundResult>> results, Function<C, String> label) {
    MarkdownReport.table(
        heading,
        "Contender",
        "Calls/s",
        "JVM CPU, µs/call",
        "Store CPU, µs/call",
        "Worst wait, ms");
    results.forEach(
        (contender, rounds) ->
            MarkdownReport.row(
                label.apply(contender) + RoundResult.coldMark(rounds),
                MedianRange.of(rounds, RoundResult::rate),
                MedianRange.of(rounds, RoundResult::jvmMicros).median(),
                MedianRange.of(rounds, RoundResult::storeMicros).median(),
                MedianRange.of(rounds, RoundResult::worstWaitMillis).max()));
    System.out.println();
  }

  private void print(String heading, Map<Contender, List<RoundResult>> results) {
    printTable(heading, results, contender -> contender.label);
    lockweave.stream()
        .filter(results::containsKey)
        .flatMap(one -> Stream.of(targets).flatMap(target -> target.verdict(one, results).stream()))
        .forEach(verdict -> System.out.println("- " + verdict));
  }
}
