package dev.lockweave.bench;

import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Project;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import picocli.CommandLine.Option;

/** How long to measure, what, and with which JVM flags. */
final class BenchOptions {
  @Option(names = "--rounds", description = "Measured rounds (default: ${DEFAULT-VALUE}).")
  int rounds = 5;

  @Option(names = "--seconds", description = "Length of a round (default: ${DEFAULT-VALUE}).")
  double seconds = 1;

  @Option(
      names = "--warm-up",
      description =
          "Most rounds to wait for the JIT compiler to finish (default: ${DEFAULT-VALUE}).")
  int warmUp = 10;

  @Option(names = "--only", paramLabel = "REGEX", description = "Only contenders with such a name.")
  Pattern only = Pattern.compile("");

  @Option(
      names = "--load",
      paramLabel = "REGEX",
      description = "Only comparisons with such a heading.")
  Pattern load = Pattern.compile("");

  @Option(
      names = "--jvm",
      paramLabel = "FLAG",
      description = {
        "A flag for each contender's JVM, in which {} stands for the JVM's name, as in",
        "--jvm=-XX:StartFlightRecording=filename={}.jfr",
        "Relative paths start at benchmarks/target."
      })
  List<String> flags = new ArrayList<>();

  @Option(
      names = "--baseline",
      paramLabel = "JAR",
      description = "Another build of the agent, as one more contender for exclusive locks.")
  Optional<Path> baseline = Optional.empty();

  Duration round() {
    return Duration.ofMillis(Math.round(seconds * 1000));
  }

  String[] flags(String name) {
    return flags.stream().map(flag -> flag.replace("{}", name)).toArray(String[]::new);
  }

  Jvm apply(Jvm jvm, String name) {
    return jvm.fullSpeed().in(Project.file("benchmarks/target")).options(flags(name));
  }
}
