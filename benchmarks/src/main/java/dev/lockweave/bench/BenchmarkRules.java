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
    String all = text("/rules.yaml");
    String supported =
        store.contains("jdbc:") || store.contains("quorum:")
            ? all.replaceAll(".*type: (fair|read|write|semaphore).*\n", "")
            : all;
    try {
      return Files.writeString(
          Leftovers.folder().resolve("rules.yaml"), supported + "store: " + store);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String text(String resource) {
    try (var input = BenchmarkRules.class.getResourceAsStream(resource)) {
      return new String(input.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
