package dev.lockweave.operating;

import static dev.lockweave.operating.Deployment.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.Child;
import java.net.URLEncoder;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One JVM of the test application. Each command runs on a thread with the given name. */
record AppNode(Child jvm) {
  String pid() {
    return Long.toString(jvm.pid());
  }

  void send(String... words) {
    jvm.send(Stream.of(words).map(AppNode::encoded).collect(Collectors.joining(" ")));
  }

  /** Returns once the call is in its method, where it stays until {@link #end}. */
  void hold(String thread, String method, String key) {
    send(thread, "hold", method, key);
    awaitEvent(thread, "entered");
  }

  String end(String thread) {
    send(thread, "end");
    return awaitEvent(thread, "ended");
  }

  String call(String thread, String method, String key) {
    send(thread, "call", method, key);
    return awaitEvent(thread, "ended");
  }

  int agentThreads() {
    String id = "thread-count" + System.nanoTime();
    send(id, "threads");
    return Integer.parseInt(awaitEvent(id, "counted").replaceFirst(".* ", ""));
  }

  String awaitEvent(String thread, String event) {
    return line(jvm::stdout, encoded(thread) + " " + event);
  }

  String awaitLogLine(String text) {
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
