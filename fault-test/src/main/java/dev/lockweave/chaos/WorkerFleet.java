package dev.lockweave.chaos;

import static org.awaitility.Awaitility.await;

import dev.lockweave.chaos.Fault.DataLoss;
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
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The worker JVMs, and the faults that hit them. It adds what they did to the history. */
final class WorkerFleet implements AutoCloseable {
  static final int WORKERS = 3;

  /** How long a dead node keeps its place in a fair lock's queue, at most. */
  private static final Duration FAIR_PLACE = Duration.ofSeconds(5);

  private final WorkerSetup setup;
  private final History history;
  private final Duration recovery;
  private final Random seeds;
  private final Path folder = Leftovers.folder();
  private final Child[] workers = new Child[WORKERS];
  private long callsOfKilledWorkers;
  private long recoveredAt;

  WorkerFleet(WorkerSetup setup, History history, Duration recovery, long seed) {
    this.setup = setup;
    this.history = history;
    this.recovery = recovery;
    seeds = new Random(seed);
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
        new Fault("kill a worker", DataLoss.NONE, random -> replace(random.nextInt(WORKERS))),
        Fault.lasting("stop a worker", random -> freeze(workers[random.nextInt(WORKERS)])),
        new Fault(
            "fill a worker's heap",
            DataLoss.NONE,
            random -> fillHeap(workers[random.nextInt(WORKERS)], 500 + random.nextInt(2000))),
        new Fault(
            "block a worker's log",
            DataLoss.NONE,
            random -> blockLog(workers[random.nextInt(WORKERS)])));
  }

  /** Injects the fault, and waits until the workers have recovered from it. */
  void undergo(Fault fault, Random random) {
    recordDataLoss(fault.loss(), () -> fault.inject().accept(random));
    awaitRecovery();
  }

  /** Notes in the history that the store lost data for as long as {@code cause} ran. */
  void recordDataLoss(DataLoss loss, Runnable cause) {
    long start = System.nanoTime();
    try {
      cause.run();
    } finally {
      history.addDataLoss(loss, start, System.nanoTime());
    }
  }

  /** Waits until every worker gets locks again, with no help. */
  void awaitRecovery() {
    Stream.of(workers).forEach(this::awaitProgress);
    recoveredAt = System.nanoTime();
  }

  /** Returns once each worker has had time to enter a few calls that outlast a short fault. */
  void startLongCalls() {
    Stream.of(workers).forEach(worker -> ask(worker, "long-calls"));
    Fault.pause(200);
  }

  /** Kills a worker, and returns once its successor is making calls. */
  void replace(int worker) {
    callsOfKilledWorkers += ask(workers[worker], "status").callsRun();
    kill(worker);
    workers[worker] = start(worker);
    ask(workers[worker], "status");
  }

  long callsRun() {
    return callsOfKilledWorkers
        + Stream.of(workers).mapToLong(worker -> ask(worker, "status").callsRun()).sum();
  }

  /** Ends the calls but not the JVMs, which would go on renewing any lock that they have leaked. */
  void stopCalls() {
    Stream.of(workers).forEach(worker -> ask(worker, "stop"));
    Stream.of(workers).forEach(worker -> ask(worker, "await-stop"));
    IntStream.range(0, WORKERS).forEach(worker -> readJournal(worker, System.nanoTime()));
  }

  void killAll() {
    IntStream.range(0, WORKERS).forEach(this::kill);
  }

  /** Returns the locks that the store still has once those of killed workers must have expired. */
  List<String> awaitNoLocks() {
    long end = System.nanoTime() + WorkerSetup.LEASE.plus(FAIR_PLACE).toNanos();
    while (true) {
      boolean last = System.nanoTime() - end > 0;
      List<String> locks = locks();
      if (locks.isEmpty() || last) {
        return locks;
      }
    }
  }

  @Override
  public void close() {
    Stream.of(workers).forEach(Child::kill);
  }

  private Child start(int worker) {
    return setup.jvm(worker, journal(worker), seeds.nextLong()).start().patience(recovery);
  }

  private void kill(int worker) {
    long killedAt = System.nanoTime();
    workers[worker].kill();
    history.addAbsence(workers[worker].pid(), killedAt, Long.MAX_VALUE);
    readJournal(worker, killedAt);
  }

  private Runnable freeze(Child worker) {
    long start = System.nanoTime();
    worker.freeze();
    return () -> {
      worker.thaw();
      history.addAbsence(worker.pid(), start, System.nanoTime());
    };
  }

  private void fillHeap(Child worker, int millis) {
    long start = System.nanoTime();
    ask(worker, "fill-heap " + millis);
    history.addAbsence(worker.pid(), start, System.nanoTime());
  }

  /** The worker must go on working while nobody reads its log. */
  private void blockLog(Child worker) {
    worker.stopReadingErrors();
    try {
      ask(worker, "fill-stderr");
      // Long calls are logged, and those with a fixed lease lose it.
      startLongCalls();
      Fault.pause(WorkerSetup.LEASE.toMillis());
      awaitProgress(worker);
    } finally {
      worker.resumeReadingErrors();
    }
  }

  /** Waits until the worker has run some calls, and each of its threads has ended one. */
  private void awaitProgress(Child worker) {
    long before = ask(worker, "status").callsRun();
    long start = System.nanoTime();
    while (true) {
      WorkerStatus now = ask(worker, "status");
      if (now.callsRun() > before + 20 && now.slowestThreadEndedAt() - start > 0) {
        return;
      }
      if (System.nanoTime() - start > recovery.toNanos()) {
        String symptom = now.callsRun() > before + 20 ? "a call hangs" : "no calls run";
        worker.resumeReadingErrors();
        ask(worker, "print-slowest");
        Fault.pause(500);
        throw new StuckWorkerException(symptom + " in " + worker);
      }
      Fault.pause(50);
    }
  }

  private static WorkerStatus ask(Child worker, String command) {
    try {
      String[] words = worker.ask(command).split(" ");
      return new WorkerStatus(Long.parseLong(words[0]), Long.parseLong(words[1]));
    } catch (AssertionError noAnswer) {
      throw new StuckWorkerException(noAnswer.getMessage());
    }
  }

  /** Asks the agent's own command, which reaches the store with no proxy in between. */
  private List<String> locks() {
    Path rules = folder.resolve("checker.yaml");
    try {
      Files.writeString(rules, setup.rules(WORKERS, "30s"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Jvm.command("locks", "--rules", rules).run().awaitSuccess().stdout().stream()
        .filter(line -> line.contains("lockweave:") && !line.contains("(window only)"))
        .toList();
  }

  private void readJournal(int worker, long end) {
    try (Stream<String> events = Files.lines(journal(worker))) {
      history.addJournal(workers[worker].pid(), events, recoveredAt, end);
      Files.delete(journal(worker));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Path journal(int worker) {
    return folder.resolve("journal-" + worker);
  }

  private record WorkerStatus(long callsRun, long slowestThreadEndedAt) {}

  /** A worker has died, hangs, or gets no locks although the fault is over. */
  static final class StuckWorkerException extends RuntimeException {
    private static final long serialVersionUID = 1;

    StuckWorkerException(String message) {
      super(message);
    }
  }
}
