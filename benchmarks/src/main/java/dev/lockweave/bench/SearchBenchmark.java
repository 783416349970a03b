package dev.lockweave.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.acme.bench.LockHolder;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.DatabaseServer;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.PostgresServer;
import dev.lockweave.harness.RedisServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** How soon an operator finds a lock that has just been taken, among 20,000 and 200 rules. */
final class SearchBenchmark {
  /** As often as the console's page asks while a read is under way. */
  private static final Duration PAGE_POLL = Duration.ofMillis(200);

  private SearchBenchmark() {}

  static void report(BenchOptions options) throws IOException {
    MarkdownReport.table("Finding one lock", "Store", "The console, ms", "`locks --key`, ms");
    try (RedisServer redis = RedisServer.start()) {
      measure("Redis", redis.url(), options.rounds);
    }
    try (DatabaseServer postgres = PostgresServer.start()) {
      measure("PostgreSQL", postgres.store(), options.rounds);
    }
  }

  private static void measure(String name, String store, int rounds) throws IOException {
    Jvm holder = Jvm.main(LockHolder.class).fullSpeed().rules(rules(store));
    List<Double> inConsole = new ArrayList<>();
    List<Double> byCommand = new ArrayList<>();
    try (Child node = holder.start();
        Child console = command(holder, "console", "--port", 0).start()) {
      node.ask("10000 19999");
      node.ask("20000 29999");
      String state = console.nextLine().replaceFirst(".* ", "") + "state.json?limit=20";
      awaitText(state, "\"held\":20000");
      for (int order = 30_000; order < 30_000 + rounds; order++) {
        node.ask(order + " " + order);
        String key = "lockweave:order:" + order;
        String search = state + "&search=" + order;

        long start = System.nanoTime();
        if (!get(search + "&newSearch").contains(key)) {
          awaitText(search, key);
        }
        inConsole.add((System.nanoTime() - start) / 1e6);

        start = System.nanoTime();
        command(holder, "locks", "--key", order).run().awaitSuccess().awaitLine(key);
        byCommand.add((System.nanoTime() - start) / 1e6);
      }
    }
    MarkdownReport.row(
        name, MedianRange.of(inConsole, time -> time), MedianRange.of(byCommand, time -> time));
  }

  private static String rules(String store) {
    return "store: %s\nrules:\n".formatted(store)
        + "- {method: com.acme.bench.LockHolder#hold, name: order, each: orders, wait: 1m}\n"
        + IntStream.range(1, 200)
            .mapToObj(i -> "- {method: com.acme.bench.Other#job%d}\n".formatted(i))
            .collect(Collectors.joining());
  }

  private static Jvm command(Jvm node, Object... words) {
    return Jvm.command(words).args("--rules", node.rulesFile()).fullSpeed();
  }

  private static void awaitText(String url, String text) {
    await()
        .pollInSameThread()
        .pollInterval(PAGE_POLL)
        .atMost(Child.PATIENCE)
        .until(() -> get(url).contains(text));
  }

  private static String get(String url) throws IOException {
    try (InputStream body = URI.create(url).toURL().openStream()) {
      return new String(body.readAllBytes(), UTF_8);
    }
  }
}
