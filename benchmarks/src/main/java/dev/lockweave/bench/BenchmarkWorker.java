package dev.lockweave.bench;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import java.util.Scanner;

/**
 * {@code BenchmarkWorker NODE URL IS_CLUSTER}: a JVM that runs rounds as its {@link WorkerPool}
 * tells it.
 */
final class BenchmarkWorker {
  /** Marks an answer, since a profiler may write to standard output too. */
  static final String ANSWER = "@answer ";

  private final Map<Contender, LockedRunner> runners = new EnumMap<>(Contender.class);
  private final int node;
  private final PeerLocks peers;
  private WorkerRound round;

  private BenchmarkWorker(int node, PeerLocks peers) {
    this.node = node;
    this.peers = peers;
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    // The libraries' threads would keep a failed worker alive.
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> {
          failure.printStackTrace();
          Runtime.getRuntime().halt(1);
        });
    var worker =
        new BenchmarkWorker(
            Integer.parseInt(args[0]), new PeerLocks(args[1], Boolean.parseBoolean(args[2])));
    for (var commands = new Scanner(System.in); commands.hasNextLine(); ) {
      System.out.println(ANSWER + worker.execute(commands.nextLine().split(" ", 4)));
    }
    System.exit(0);
  }

  private String execute(String[] words) throws IOException, InterruptedException {
    switch (words[0]) {
      case "prepare" -> {
        var contender = Contender.valueOf(words[1]);
        Workload load = Workload.decode(words[2]);
        LockedRunner runner = runners.computeIfAbsent(contender, key -> key.runner.apply(peers));
        round =
            new WorkerRound(
                contender, runner, load, node, new OverlapDetector(Path.of(words[3]), load.keys()));
      }
      case "go" -> round.go();
      case "stop" -> {
        return round.stop().encode();
      }
      case "heap" -> {
        System.gc();
        return Long.toString(ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
      }
      default -> throw new IllegalArgumentException(words[0]);
    }
    return "done";
  }
}
