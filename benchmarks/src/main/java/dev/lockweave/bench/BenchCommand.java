package dev.lockweave.bench;

import dev.lockweave.harness.RedisServer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The command behind scripts/bench. */
@Command(
    name = "scripts/bench",
    description = {
      "Measures the packaged agent beside its peers, and prints Markdown.",
      "Fails if a contender lets calls overlap; a missed target is only reported."
    })
public final class BenchCommand implements Callable<Integer> {
  static final class GroupNames implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return BenchmarkGroups.ALL.keySet().iterator();
    }
  }

  @Spec private CommandSpec spec;
  @Mixin private BenchOptions options;

  @Parameters(
      paramLabel = "GROUP",
      completionCandidates = GroupNames.class,
      description = "Any of ${COMPLETION-CANDIDATES} (default: all).")
  private List<String> groups = new ArrayList<>();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this help.")
  private boolean help;

  public static void main(String[] args) {
    System.exit(new CommandLine(new BenchCommand()).execute(args));
  }

  @Override
  public Integer call() throws Exception {
    if (!BenchmarkGroups.ALL.keySet().containsAll(groups)) {
      throw new ParameterException(
          spec.commandLine(), "The groups are " + BenchmarkGroups.ALL.keySet());
    }
    if (options.rounds < 1 || options.round().toMillis() < 1) {
      throw new ParameterException(spec.commandLine(), "--rounds and --seconds must be positive");
    }
    System.out.printf(
        "Java %s, %s, %d processors (%s, %s). Medians (least to greatest) of %d interleaved rounds"
            + " of %s s; the worst wait is that of all rounds. A dagger marks a contender whose JIT"
            + " compiler was still busy.%n",
        Runtime.version(),
        redisVersion(),
        Runtime.getRuntime().availableProcessors(),
        System.getProperty("os.name"),
        System.getProperty("os.arch"),
        options.rounds,
        options.seconds);
    for (String group : groups.isEmpty() ? BenchmarkGroups.ALL.keySet() : groups) {
      System.out.println("\n## " + group);
      BenchmarkGroups.ALL.get(group).run(options);
    }
    return 0;
  }

  private static String redisVersion() {
    try (var redis = RedisServer.start()) {
      return redis.jedis().info("server").replaceAll("(?s).*redis_version:(\\S+).*", "Redis $1");
    }
  }
}
