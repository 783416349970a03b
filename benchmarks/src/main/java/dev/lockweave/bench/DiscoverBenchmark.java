package dev.lockweave.bench;

import com.acme.bench.JdbcLoop;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.DatabaseServer;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.PostgresServer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** What {@code discover} costs a loop that does nothing but JDBC. */
final class DiscoverBenchmark {
  private static final double MAX_PERCENT = 10;

  private DiscoverBenchmark() {}

  static void report(BenchOptions options) {
    MarkdownReport.table(
        "A read and a write through HikariCP, on one thread",
        "Database",
        "Calls/s",
        "While watched",
        "Added time, %",
        "Target");
    try (var postgres = PostgresServer.start()) {
      // Waiting for the disk would hide the cost.
      postgres.sql("alter role " + DatabaseServer.USER + " set synchronous_commit = off");
      postgres.sql("create schema plain; create schema watched");
      compare(
          "PostgreSQL on loopback", schema -> postgres.url() + "?currentSchema=" + schema, options);
    }
    compare("H2 in the same JVM", schema -> "jdbc:h2:mem:" + schema, options);
  }

  /** Two JVMs take turns, so that a change in the machine's speed meets both. */
  private static void compare(String database, UnaryOperator<String> url, BenchOptions options) {
    try (Child plain = startLoop(url, "plain", options);
        Child watched = startLoop(url, "watched", options)) {
      rate(watched, options);
      try (Child discover = Jvm.command("discover", watched.pid()).start()) {
        discover.awaitErrorLine("Watching");
        List<double[]> rounds = new ArrayList<>();
        for (int round = -options.warmUp; round < options.rounds; round++) {
          double[] rates = {rate(plain, options), rate(watched, options)};
          if (round >= 0) {
            rounds.add(rates);
          }
        }
        discover.signal("TERM");
        if (!discover.awaitSuccess().stdout().contains("    key: id")) {
          throw new IllegalStateException("discover did not find the loop's race: " + discover);
        }
        MedianRange added = MedianRange.of(rounds, rates -> 100 * (rates[0] / rates[1] - 1));
        MarkdownReport.row(
            database,
            MedianRange.of(rounds, rates -> rates[0]),
            MedianRange.of(rounds, rates -> rates[1]),
            added,
            MarkdownReport.verdict("under 10%", added.median() < MAX_PERCENT));
      }
    }
  }

  private static Child startLoop(UnaryOperator<String> url, String name, BenchOptions options) {
    Jvm loop = Jvm.main(JdbcLoop.class).inheritClassPath();
    return options
        .apply(loop, name)
        .args(url.apply(name), DatabaseServer.USER, DatabaseServer.PASSWORD)
        .start();
  }

  private static double rate(Child loop, BenchOptions options) {
    loop.send(Long.toString(options.round().toMillis()));
    return Double.parseDouble(loop.awaitLine("rate ").substring("rate ".length()));
  }
}
