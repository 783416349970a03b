package dev.lockweave.operating;

import static dev.lockweave.operating.Plant.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.Child;
import java.net.URLEncoder;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One JVM of the depot. Each order runs on a thread with the name given. */
record Node(Child jvm) {
  String pid() {
    return Long.toString(jvm.pid());
  }

  void order(String... words) {
    jvm.send(Stream.of(words).map(Node::encoded).collect(Collectors.joining(" ")));
  }

  /** Returns once the call is in its method, where it stays until {@link #end}. */
  void hold(String thread, String method, String key) {
    order(thread, "hold", method, key);
    saw(thread, "entered");
  }

  String end(String thread) {
    order(thread, "end");
    return saw(thread, "ended");
  }

  String pass(String thread, String method, String key) {
    order(thread, "pass", method, key);
    return saw(thread, "ended");
  }

  int agentThreads() {
    String id = "census" + System.nanoTime();
    order(id, "threads");
    return Integer.parseInt(saw(id, "counted").replaceFirst(".* ", ""));
  }

  String saw(String thread, String event) {
    return line(jvm::stdout, encoded(thread) + " " + event);
  }

  String logged(String text) {
    return line(jvm::stderr, text);
  }

  private String line(Supplier<List<String>> lines, String text) {
    eventually(() -> assertThat(lines.get()).as("%s", jvm).anyMatch(line -> line.contains(text)));
    return lines.get().stream().filter(line -> line.contains(text)).findFirst().orElseThrow();
  }

  private static String encoded(String word) {
    return URLEncoder.encode(word, UTF_8);
  }
}
