package dev.lockweave.chaos;

import static org.awaitility.Awaitility.await;

import dev.lockweave.LockException;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Leftovers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The worker JVMs, the faults that hit them, and their history. */
final class Fleet implements AutoCloseable {
  /** Whose lock the workers use. */
  enum Contender {
    AGENT,
    RLOCK,
    BROKEN
  }

  static final int WORKERS = 3;
  static final Duration LEASE = Duration.ofSeconds(2);
  static final Duration WAIT = Duration.ofMillis(500);

  final History history = new History();
  private final Stage stage;
  private final Contender contender;
  private final Path folder = Leftovers.folder();
  private final Child[] workers = new Child[WORKERS];
  private final int threads;
  private final Random seeds;
  private long ranBeforeKills;
  private long calmSince;

  Fleet(Stage stage, Contender contender, int threads, long seed) {
    this.threads = threads;
    this.stage = stage;
    this.contender = contender;
    this.seeds = new Random(seed);
    Arrays.setAll(workers, this::start);
  }

  static void eventually(Callable<Boolean> condition) {
    await()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(100))
        .atMost(Child.PATIENCE)
        .until(condition);
  }

  List<Fault> faults() {
    return List.of(
        new Fault("kill a worker", random -> replace(random.nextInt(WORKERS))),
        Fault.lasting(
            "stop a worker",
            random -> {
              Child worker = workers[random.nextInt(WORKERS)];
              worker.freeze();
              return worker::thaw;
            }));
  }

  /** Waits until every worker gets locks again, which each must do unaided. */
  void awaitRecovery() {
    for (Child worker : workers) {
      long before = ran(worker);
      eventually(() -> ran(worker) > before + 20);
    }
    calmSince = System.nanoTime();
  }

  long ran() {
    return ranBeforeKills + Stream.of(workers).mapToLong(Fleet::ran).sum();
  }

  /** Ends the calls but not the JVMs, which would go on renewing any lock that they have leaked. */
  void stop() {
    Stream.of(workers).forEach(worker -> worker.send("stop"));
    Stream.of(workers).forEach(Child::nextLine);
    IntStream.range(0, WORKERS).forEach(worker -> collect(worker, System.nanoTime()));
  }

  /** The locks that the store still has, by the agent's own command. */
  List<String> locks() {
    Path rules = folder.resolve("checker.yaml");
    try {
      Files.writeString(rules, rules(WORKERS, "30s"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    List<String> table = Jvm.command("locks", "--rules", rules).run().awaitSuccess().stdout();
    return table.stream().filter(line -> line.contains("lockweave:")).toList();
  }

  private static long ran(Child worker) {
    return Long.parseLong(worker.ask("count"));
  }

  private Child start(int worker) {
    boolean agent = contender == Contender.AGENT;
    String kinds =
        agent
            ? stage.kinds().stream().map(Kind::name).collect(Collectors.joining(","))
            : "EXCLUSIVE";
    Jvm jvm =
        Jvm.main(Worker.class)
            .property("threads", threads)
            .args(journal(worker), seeds.nextLong(), kinds);
    return agent
        ? jvm.classPath(LockException.class).rules(rules(worker, "1s")).start()
        : jvm.inheritClassPath()
            .args(stage.redisson().apply(worker), contender == Contender.BROKEN)
            .start();
  }

  private String rules(int worker, String timeout) {
    return "store: {%s, timeout: %s}%nwatchdog: %dms%ndefaults: {wait: %dms, on-lost: throw}%nrules:%n"
            .formatted(stage.store().apply(worker), timeout, LEASE.toMillis(), WAIT.toMillis())
        + stage.kinds().stream().map(Kind::rule).collect(Collectors.joining());
  }

  private void replace(int worker) {
    ranBeforeKills += ran(workers[worker]);
    long killedAt = System.nanoTime();
    workers[worker].kill();
    collect(worker, killedAt);
    workers[worker] = start(worker);
  }

  private void collect(int worker, long end) {
    try (Stream<String> events = Files.lines(journal(worker))) {
      history.add("pid " + workers[worker].pid(), events, calmSince, end);
      Files.delete(journal(worker));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Path journal(int worker) {
    return folder.resolve("journal-" + worker);
  }

  @Override
  public void close() {
    Stream.of(workers).forEach(Child::kill);
  }
}
