package dev.lockweave.bench;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Lockweave and its peers under one load: one table of the report. */
record Race(String name, Load load, List<Contender> ours, Target... targets) {
  void run(Fleet fleet, Options options) throws InterruptedException {
    String heading = name + ": " + load;
    List<Contender> contenders =
        Stream.concat(ours.stream(), Stream.of(targets).flatMap(target -> target.peers().stream()))
            .distinct()
            .filter(contender -> options.only.matcher(contender.label).find())
            .toList();
    if (contenders.isEmpty() || !options.load.matcher(heading).find()) {
      return;
    }
    for (Contender contender : contenders) {
      fleet.check(contender, load);
    }
    print(heading, Rounds.warmed(contenders, options, contender -> fleet.run(contender, load)));
  }

  private void print(String heading, Map<Contender, List<Sample>> results) {
    Markdown.table(
        heading,
        "Contender",
        "Calls/s",
        "JVM CPU, µs/call",
        "Store CPU, µs/call",
        "Worst wait, ms");
    results.forEach(
        (contender, rounds) ->
            Markdown.row(
                contender.label
                    + (Spread.of(rounds, round -> round.isWarm() ? 1 : 0).median() < 0.5
                        ? " †"
                        : ""),
                Spread.of(rounds, Sample::rate),
                Spread.of(rounds, Sample::jvmMicros).median(),
                Spread.of(rounds, Sample::storeMicros).median(),
                Spread.of(rounds, Sample::worstWaitMillis).max()));
    System.out.println();
    ours.stream()
        .filter(results::containsKey)
        .flatMap(one -> Stream.of(targets).flatMap(target -> target.verdict(one, results).stream()))
        .forEach(verdict -> System.out.println("- " + verdict));
  }
}
