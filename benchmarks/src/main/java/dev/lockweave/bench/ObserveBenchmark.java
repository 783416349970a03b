package dev.lockweave.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Leftovers;
import dev.lockweave.harness.Ports;
import dev.lockweave.harness.RedisServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;

/** What {@code mode: observe} costs the calling thread, with Redis on loopback. */
final class ObserveBenchmark {
  private static final int CLASSES = 160;
  private static final int METHODS = 10;
  private static final double TARGET_MICROS = 2;

  /**
   * One thread calls this many methods in turn. Each has a rule, and so a lock name, of its own.
   */
  private record Load(int rules, boolean newKeys, long pauseNanos) {
    @Override
    public String toString() {
      return "%,d rule(s), %s, %s"
          .formatted(
              rules,
              newKeys ? "new keys" : "one key each",
              pauseNanos == 0 ? "no pause" : pauseNanos / 1000 + " µs between calls");
    }
  }

  private static final List<Load> LOADS =
      List.of(
          new Load(1, false, 0),
          new Load(1, true, 0),
          new Load(1, true, 100_000),
          new Load(CLASSES * METHODS, false, 0),
          new Load(CLASSES * METHODS, false, 100_000));

  private ObserveBenchmark() {}

  /** The observed application. */
  public static void main(String[] args) {
    CallTimer.serve(
        name -> {
          String[] words = name.split(" ");
          return callsInTurn(Integer.parseInt(words[0]), Boolean.parseBoolean(words[1]));
        });
  }

  private static Runnable callsInTurn(int methods, boolean newKeys) {
    List<ObjIntConsumer<Long>> services =
        IntStream.range(0, CLASSES).mapToObj(ObserveBenchmark::newService).toList();
    long[] calls = {0};
    return () -> {
      int method = (int) (calls[0]++ % methods);
      services.get(method / METHODS).accept(newKeys ? calls[0] : 0, method % METHODS);
    };
  }

  @SuppressWarnings("unchecked")
  private static ObjIntConsumer<Long> newService(int number) {
    try {
      return (ObjIntConsumer<Long>)
          Class.forName("com.acme.generated.Observed" + number).getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  static void report(BenchOptions options) throws IOException, InterruptedException {
    MarkdownReport.table(
        "Observed calls on one thread",
        "Load",
        "µs a call",
        "CPU of other threads, µs/call",
        "Unchecked, %",
        "Target");
    int port = Ports.free();
    Jvm jvm =
        Jvm.main(ObserveBenchmark.class.getName())
            .inheritClassPath()
            .classPath(generateClasses())
            .options("-Xms512m", "-Xmx512m");
    try (var redis = RedisServer.start();
        Child app = options.apply(jvm.rules(rules(redis, port)), "observe").start()) {
      checkThatAnOverlapIsFound(app, redis, port, options);
      for (Load load : LOADS) {
        if (options.load.matcher(load.toString()).find()) {
          measure(app, load, port, options);
        }
      }
      app.closeInput().awaitExit();
    }
  }

  private static void checkThatAnOverlapIsFound(
      Child app, RedisServer redis, int port, BenchOptions options) {
    String key = "lockweave-observe:lockweave:rule0:0";
    redis.jedis().hset(key, "another-node", "1");
    // The first calls come before the agent has connected.
    long deadline = System.nanoTime() + Child.PATIENCE.toNanos();
    do {
      CallTimer.round(app, "1 false", 1_000_000, options);
      if (System.nanoTime() - deadline > 0) {
        throw new IllegalStateException("No overlap was found with a call of another node");
      }
    } while (total(port, "lockweave_observed_overlaps_total") == 0);
    redis.jedis().del(key);
  }

  private static void measure(Child app, Load load, int port, BenchOptions options)
      throws InterruptedException {
    RoundScheduler.Trial<Load, RoundResult> trial =
        same -> CallTimer.round(app, load.rules + " " + load.newKeys, load.pauseNanos, options);
    RoundScheduler.warmUp(load, options, trial);
    double uncheckedBefore = total(port, "lockweave_observed_unchecked_total");
    double overlapsBefore = total(port, "lockweave_observed_overlaps_total");
    List<RoundResult> rounds =
        RoundScheduler.interleave(List.of(load), options.rounds, trial).get(load);
    double unchecked = total(port, "lockweave_observed_unchecked_total") - uncheckedBefore;
    if (total(port, "lockweave_observed_overlaps_total") != overlapsBefore) {
      throw new IllegalStateException("Calls of one thread were found to overlap");
    }
    MarkdownReport.row(
        load,
        CallTimer.describe(rounds),
        MedianRange.of(rounds, RoundResult::jvmMicros).median(),
        100 * unchecked / rounds.stream().mapToLong(RoundResult::calls).sum(),
        MarkdownReport.verdict(
            "under 2", MedianRange.of(rounds, RoundResult::micros).median() < TARGET_MICROS));
  }

  /** The sum of one of the agent's counters over all rules. */
  private static double total(int port, String metric) {

    try (var page = URI.create("http://127.0.0.1:" + port + "/metrics").toURL().openStream()) {
      return new String(page.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> line.startsWith(metric + "{"))
          .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
          .sum();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String rules(RedisServer redis, int metricsPort) {
    String rule = "- {method: com.acme.generated.Observed%d#method%d, name: rule%d, key: id}";
    return """
        store: {url: '%s', timeout: 1m}
        metrics: %d
        log: {level: error}
        defaults: {mode: observe}
        rules:
        """
            .formatted(redis.url(), metricsPort)
        + ApplicationLauncher.join(
            CLASSES * METHODS, i -> rule.formatted(i / METHODS, i % METHODS, i));
  }

  private static Path generateClasses() throws IOException {
    Path folder = Leftovers.folder();
    String source =
        """
        package com.acme.generated;
        public class Observed%d implements java.util.function.ObjIntConsumer<Long> {
          public void accept(Long id, int method) { switch (method) { %s } }
          %s
        }
        """;
    String cases = ApplicationLauncher.join(METHODS, i -> "case %d -> method%<d(id);".formatted(i));
    String methods = ApplicationLauncher.join(METHODS, i -> "void method" + i + "(Long id) {}");
    List<Path> files = new ArrayList<>();
    for (int i = 0; i < CLASSES; i++) {
      files.add(
          Files.writeString(
              folder.resolve("Observed" + i + ".java"), source.formatted(i, cases, methods)));
    }
    ApplicationLauncher.compile(files, folder);
    return folder;
  }
}
