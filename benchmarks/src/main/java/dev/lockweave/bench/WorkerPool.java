package dev.lockweave.bench;

import dev.lockweave.bench.Contender.Library;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Leftovers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The {@link BenchmarkWorker} JVMs on one backend. One contender runs at a time while the rest
 * idle.
 */
final class WorkerPool implements AutoCloseable {
  private static final Duration CHECK_DURATION = Duration.ofMillis(300);

  private final Map<Library, List<Child>> workers = new EnumMap<>(Library.class);
  private final Set<Contender> checked = EnumSet.noneOf(Contender.class);
  private final Backend backend;
  private final BenchOptions options;

  WorkerPool(Backend backend, BenchOptions options) {
    this.backend = backend;
    this.options = options;
  }

  /** One round, which fails if two calls overlap. */
  RoundResult run(Contender contender, Workload load) throws InterruptedException {
    Workload actual = contender.library == Library.JDK ? load.jvms(1) : load;
    List<Child> nodes = prepare(Collections.nCopies(actual.jvms(), contender), actual);
    return requireNoOverlap(contender, measure(nodes, actual, options.round()));
  }

  /** The live heap, in bytes, in the middle of a round. */
  long heap(Contender contender, Workload load) throws InterruptedException {
    List<Child> nodes = prepare(Collections.nCopies(load.jvms(), contender), load);
    sendToAll(nodes, "go");
    Thread.sleep(options.round().toMillis() / 2);
    long bytes = sendToAll(nodes, "heap").stream().mapToLong(Long::parseLong).sum();
    sendToAll(nodes, "stop");
    return bytes;
  }

  /** Fails unless the contender excludes across JVMs, in a round that is built to overlap. */
  void check(Contender contender, Workload load) throws InterruptedException {
    if (contender.library != Library.JDK && checked.add(contender)) {
      requireNoOverlap(contender, contendForOneKey(contender, load));
    }
  }

  /** Two JVMs contend for one key, with a slow body. */
  RoundResult contendForOneKey(Contender contender, Workload model) throws InterruptedException {
    Workload load =
        Workload.of(4 * PeerLocks.PERMITS, 1)
            .jvms(2)
            .bodyMicros(500)
            .keysPerCall(model.keysPerCall());
    return measure(
        prepare(List.of(contender, contender.conflicting()), load), load, CHECK_DURATION);
  }

  /** Lets the workers exit by themselves, so that a profiler can save its work. */
  @Override
  public void close() {
    try (backend) {
      for (List<Child> nodes : workers.values()) {
        nodes.forEach(Child::closeInput);
        nodes.forEach(Child::awaitExit);
      }
    }
  }

  private static RoundResult requireNoOverlap(Contender contender, RoundResult sample) {
    if (sample.overlaps() > 0) {
      throw new IllegalStateException(
          contender.label + " let " + sample.overlaps() + " calls overlap");
    }
    return sample;
  }

  private List<Child> prepare(List<Contender> contenders, Workload load) {
    Path overlapDetector = Leftovers.folder().resolve("occupancy");
    List<Child> nodes =
        IntStream.range(0, load.jvms())
            .mapToObj(
                node ->
                    worker(contenders.get(node).library, node)
                        .send(
                            String.join(
                                " ",
                                "prepare",
                                contenders.get(node).name(),
                                load.encode(),
                                overlapDetector.toString())))
            .toList();
    answers(nodes);
    return nodes;
  }

  private RoundResult measure(List<Child> nodes, Workload load, Duration length)
      throws InterruptedException {
    if (load.keys() == Workload.FRESH) {
      backend.clear();
    }
    long cpuBefore = backend.cpuNanos();
    sendToAll(nodes, "go");
    Thread.sleep(length.toMillis());
    nodes.forEach(node -> node.send("stop"));
    RoundResult store = RoundResult.ofStore(backend.cpuNanos() - cpuBefore);
    return answers(nodes).stream().map(RoundResult::decode).reduce(store, RoundResult::plus);
  }

  private Child worker(Library library, int node) {
    List<Child> nodes = workers.computeIfAbsent(library, none -> new ArrayList<>());
    if (node == nodes.size()) {
      Jvm jvm =
          Jvm.main(BenchmarkWorker.class.getName())
              .inheritClassPath()
              .options("-Xms512m", "-Xmx512m");
      if (library == Library.LOCKWEAVE) {
        jvm.agent(BenchmarkRules.on(backend.store()));
      } else if (library == Library.BASELINE) {
        Path jar = options.baseline.orElseThrow().toAbsolutePath();
        jvm.options("-javaagent:" + jar + "=" + BenchmarkRules.on(backend.store()));
      }
      nodes.add(
          options
              .apply(jvm, library + "-" + node)
              .args(node, backend.url(), backend.isCluster())
              .start());
    }
    return nodes.get(node);
  }

  private static List<String> sendToAll(List<Child> nodes, String command) {
    nodes.forEach(node -> node.send(command));
    return answers(nodes);
  }

  private static List<String> answers(List<Child> nodes) {
    return nodes.stream()
        .map(node -> node.awaitLine(BenchmarkWorker.ANSWER).split(BenchmarkWorker.ANSWER)[1])
        .toList();
  }
}
