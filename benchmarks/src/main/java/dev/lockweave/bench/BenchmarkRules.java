package dev.lockweave.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockweave.harness.Leftovers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The benchmarks' rules file. */
final class BenchmarkRules {
  private BenchmarkRules() {}

  static Path on(String store) {
    try (var resource = BenchmarkRules.class.getResourceAsStream("/rules.yaml")) {
      String rules = new String(resource.readAllBytes(), UTF_8);
      if (store.contains("jdbc:") || store.contains("quorum:")) {
        rules = rules.replaceAll(".*type: (fair|read|write|semaphore).*\n", "");
      }
      return Files.writeString(Leftovers.folder().resolve("rules.yaml"), rules + "store: " + store);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
