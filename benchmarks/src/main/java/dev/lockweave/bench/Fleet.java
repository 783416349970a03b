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

/** The {@link Worker} JVMs on one backend. One contender runs at a time while the rest idle. */
final class Fleet implements AutoCloseable {
  private static final Duration CHECK = Duration.ofMillis(300);

  private final Map<Library, List<Child>> workers = new EnumMap<>(Library.class);
  private final Set<Contender> checked = EnumSet.noneOf(Contender.class);
  private final Backend backend;
  private final Options options;

  Fleet(Backend backend, Options options) {
    this.backend = backend;
    this.options = options;
  }

  /** One round, which fails if two calls overlap. */
  Sample run(Contender contender, Load load) throws InterruptedException {
    Load placed = contender.library == Library.JDK ? load.jvms(1) : load;
    List<Child> nodes = prepare(Collections.nCopies(placed.jvms(), contender), placed);
    return exclusive(contender, measure(nodes, placed, options.round()));
  }

  /** The live heap, in bytes, in the middle of a round. */
  long heap(Contender contender, Load load) throws InterruptedException {
    List<Child> nodes = prepare(Collections.nCopies(load.jvms(), contender), load);
    tell(nodes, "go");
    Thread.sleep(options.round().toMillis() / 2);
    long bytes = tell(nodes, "heap").stream().mapToLong(Long::parseLong).sum();
    tell(nodes, "stop");
    return bytes;
  }

  /** Fails unless the contender excludes across JVMs, in a round that is built to overlap. */
  void check(Contender contender, Load load) throws InterruptedException {
    if (contender.library != Library.JDK && checked.add(contender)) {
      exclusive(contender, crowd(contender, load));
    }
  }

  /** Two JVMs crowd one key, with a slow body. */
  Sample crowd(Contender contender, Load like) throws InterruptedException {
    Load load =
        Load.of(4 * Peers.PERMITS, 1).jvms(2).bodyMicros(500).keysPerCall(like.keysPerCall());
    return measure(prepare(List.of(contender, contender.rival()), load), load, CHECK);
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

  private static Sample exclusive(Contender contender, Sample sample) {
    if (sample.overlaps() > 0) {
      throw new IllegalStateException(
          contender.label + " let " + sample.overlaps() + " calls overlap");
    }
    return sample;
  }

  private List<Child> prepare(List<Contender> contenders, Load load) {
    Path occupancy = Leftovers.folder().resolve("occupancy");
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
                                occupancy.toString())))
            .toList();
    answers(nodes);
    return nodes;
  }

  private Sample measure(List<Child> nodes, Load load, Duration length)
      throws InterruptedException {
    if (load.keys() == Load.FRESH) {
      backend.clear();
    }
    long cpuBefore = backend.cpuNanos();
    tell(nodes, "go");
    Thread.sleep(length.toMillis());
    nodes.forEach(node -> node.send("stop"));
    Sample store = Sample.ofStore(backend.cpuNanos() - cpuBefore);
    return answers(nodes).stream().map(Sample::decode).reduce(store, Sample::plus);
  }

  private Child worker(Library library, int node) {
    List<Child> nodes = workers.computeIfAbsent(library, none -> new ArrayList<>());
    if (node == nodes.size()) {
      Jvm jvm = Jvm.main(Worker.class.getName()).inheritClassPath().options("-Xms512m", "-Xmx512m");
      if (library == Library.LOCKWEAVE) {
        jvm.agent(Rules.on(backend.store()));
      }
      nodes.add(
          options
              .apply(jvm, library + "-" + node)
              .args(node, backend.url(), backend.isCluster())
              .start());
    }
    return nodes.get(node);
  }

  private static List<String> tell(List<Child> nodes, String command) {
    nodes.forEach(node -> node.send(command));
    return answers(nodes);
  }

  private static List<String> answers(List<Child> nodes) {
    return nodes.stream()
        .map(node -> node.awaitLine(Worker.ANSWER).split(Worker.ANSWER)[1])
        .toList();
  }
}
