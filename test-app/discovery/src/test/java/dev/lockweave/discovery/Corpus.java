package dev.lockweave.discovery;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockweave.harness.Project;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.util.Files;

/** What is expected of each method of the corpus. */
final class Corpus {
  /**
   * A method that races.
   *
   * @param traffic the arguments of calls that run one after another, while discover watches
   * @param rivals the arguments of two calls that must not overlap
   * @param query gives {@code expected} once those two have run one after the other
   */
  record Race(
      String method,
      String kind,
      String lock,
      List<String> traffic,
      List<String> rivals,
      String query,
      String expected) {
    /** The method that a node is asked to run. */
    String entry() {
      return method.equals("RacingHibernate.addBonus") ? "WalletController.postBonus" : method;
    }

    @Override
    public String toString() {
      return method;
    }
  }

  static final List<Race> RACES = blocks("races.txt").map(Corpus::race).toList();

  /** The calls of each method that needs no lock. */
  static final List<String> LOOK_ALIKE_CALLS =
      blocks("look-alikes.txt")
          .flatMap(List::stream)
          .map(line -> line.split(" ", 2))
          .flatMap(line -> split(line[1]).stream().map(arguments -> line[0] + " " + arguments))
          .toList();

  private Corpus() {}

  /** A file of this module. */
  static String read(String path) {
    return Files.contentOf(Project.file("test-app/discovery/" + path).toFile(), UTF_8);
  }

  private static Race race(List<String> lines) {
    List<String> head = split(lines.get(0));
    List<String> result = split(lines.get(3));
    return new Race(
        head.get(0),
        head.get(1),
        head.get(2),
        split(lines.get(1)),
        split(lines.get(2)),
        result.get(0),
        result.get(1));
  }

  private static List<String> split(String line) {
    return List.of(line.trim().split(" \\| "));
  }

  private static Stream<List<String>> blocks(String resource) {
    return Stream.of(read("src/test/resources/" + resource).split("\n\n"))
        .filter(block -> !block.startsWith("#"))
        .map(block -> block.lines().toList());
  }
}
