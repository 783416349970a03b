package dev.lockweave.bench;

import static org.awaitility.Awaitility.await;

import com.acme.bench.ReactionProbe;
import dev.lockweave.LockBusyException;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.FaultProxy;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How soon the agent reacts to a fault or an operator, with a 3 s lease and the default time-out.
 */
final class ReactionBenchmark implements AutoCloseable {
  private static final String KEY = "lockweave:x:";

  private final RedisServer redis = RedisServer.start("enable-debug-command local");
  private final FaultProxy link = FaultProxy.to(redis.port());
  private final Jvm jvm = probe(link.url(), "enforce");
  private final Child node = warm(jvm);
  private final Map<String, List<Double>> millis = new LinkedHashMap<>();

  private ReactionBenchmark() {}

  static void report(BenchOptions options) throws IOException {
    try (var benchmark = new ReactionBenchmark()) {
      for (int round = 0; round < options.rounds; round++) {
        benchmark.outage("a" + round);
        benchmark.loss("b" + round);
        benchmark.deaths("c" + round);
        benchmark.reload("d" + round);
      }
      benchmark.listing(options.rounds);
      MarkdownReport.table("Reactions", "From", "Until", "ms");
      benchmark.millis.forEach(
          (what, rounds) -> MarkdownReport.row(what, MedianRange.of(rounds, time -> time)));
    }
    quorum(options);
  }

  private void outage(String key) {
    link.holdReplies();
    time(
        "Redis's replies stop | a call is unavailable",
        () -> expect(node, "try " + key, "unavailable"));
    time(
        "That call has failed | the next is unavailable",
        () -> expect(node, "try other", "unavailable"));
    time(
        "The outage goes on | each later call is unavailable",
        () -> expect(node, "try other", "unavailable"));
    link.heal();
    time(
        "Redis answers again | a call runs on the key whose grant was lost",
        () -> until(() -> node.ask("try " + key).equals("ran")));
  }

  private void loss(String key) {
    node.ask("hold " + key);
    redis.jedis().del(KEY + key);
    time(
        "A new lock is deleted | the loss is logged",
        () -> node.awaitErrorLine("lost the lock " + KEY + key));
    node.send("leave -");
    node.ask("hold " + key + "-silent");
    link.blackHole();
    time(
        "Redis falls silent under a new lock | the loss is logged",
        () -> node.awaitErrorLine("lost the lock " + KEY + key + "-silent"));
    link.heal();
    node.send("leave -");
    until(() -> node.ask("try " + key).equals("ran"));
  }

  private void deaths(String key) {
    try (Child victim = warm(probe(redis.url(), "enforce"))) {
      node.ask("queue " + key);
      for (Child waiter : List.of(victim, node)) {
        String before = redis.jedis().hget("lockweave:f:" + key, "tail");
        waiter.send("queue " + key);
        until(() -> !Objects.equals(before, redis.jedis().hget("lockweave:f:" + key, "tail")));
      }
      victim.kill();
      time("The first fair waiter is killed | the next has the lock", () -> node.ask("leave -"));
      node.send("leave -");
    }
    try (Child victim = warm(probe(redis.url(), "enforce"))) {
      victim.ask("hold " + key);
      victim.kill();
      time(
          "A new holder is killed | another node has the lock",
          () -> until(() -> node.ask("try " + key).equals("ran")));
    }
  }

  private void reload(String key) throws IOException {
    redis.jedis().hset(KEY + key, "another-node", "1");
    for (String mode : List.of("off", "enforce")) {
      Files.writeString(jvm.rulesFile(), rules(link.url(), mode));
      time(
          "The rules are saved | calls follow them",
          () -> until(() -> node.ask("try " + key).equals(mode.equals("off") ? "ran" : "busy")));
    }
  }

  private void listing(int rounds) {
    redis
        .jedis()
        .sendCommand(
            () -> "DEBUG".getBytes(java.nio.charset.StandardCharsets.UTF_8), "POPULATE", "1000000");
    for (int round = 0; round < rounds; round++) {
      time(
          "`locks` starts, among a million other keys | it has exited",
          () ->
              Jvm.command("locks", "--rules", jvm.rulesFile()).run().awaitSuccess().awaitLine(KEY));
    }
  }

  private static void quorum(BenchOptions options) {
    List<RedisServer> servers = Stream.generate(RedisServer::start).limit(3).toList();
    String store =
        "{quorum: " + servers.stream().map(server -> "'" + server.url() + "'").toList() + "}";
    MarkdownReport.table("A quorum of three, one thread", "Servers", "Median call, µs");
    try (Child node = warm(probe(store, "enforce"))) {
      Consumer<String> row =
          state ->
              MarkdownReport.row(
                  state,
                  MedianRange.of(
                      IntStream.range(0, options.rounds)
                          .mapToObj(round -> node.ask("time k"))
                          .toList(),
                      Double::parseDouble));
      IntStream.range(0, options.warmUp).forEach(round -> node.ask("time k"));
      row.accept("all up");
      servers.get(0).freeze();
      row.accept("one frozen");
      servers.get(0).kill();
      row.accept("one dead");
    } finally {
      servers.forEach(RedisServer::close);
    }
  }

  private static Jvm probe(String store, String mode) {
    return Jvm.main(ReactionProbe.class)
        .classPath(LockBusyException.class)
        .fullSpeed()
        .rules(rules(store, mode));
  }

  private static String rules(String store, String mode) {
    String fair =
        "- {method: com.acme.bench.ReactionProbe#fair, name: f, key: key, type: fair, wait: 1m}\n";
    return """
    store: %s
    watchdog: 3s
    rules:
    - {method: com.acme.bench.ReactionProbe#exclusive, name: x, key: key, wait: 0, mode: %s}
    """
            .formatted(store, mode)
        + (store.contains("quorum") ? "" : fair);
  }

  private static Child warm(Jvm probe) {
    Child child = probe.start();
    expect(child, "try warm", "ran");
    return child;
  }

  private static void expect(Child child, String question, String answer) {
    if (!child.ask(question).equals(answer)) {
      throw new IllegalStateException(question + " did not give " + answer + ": " + child);
    }
  }

  private static void until(Callable<Boolean> condition) {
    await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(5))
        .atMost(Child.PATIENCE)
        .until(condition);
  }

  private void time(String what, Runnable reaction) {
    long start = System.nanoTime();
    reaction.run();
    millis.computeIfAbsent(what, first -> new ArrayList<>()).add((System.nanoTime() - start) / 1e6);
  }

  @Override
  public void close() {
    node.close();
    link.close();
    redis.close();
  }
}
