package dev.lockweave.scanandcheck;

import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The rules file that {@code scan} drafts for an archive, and ways to try it. */
final class ScanDraft {
  final String text;

  ScanDraft(Path archive) {
    text = String.join("\n", Jvm.command("scan", archive).run().awaitSuccess().stdout());
  }

  String firstFinding(String method) {
    return Stream.of(text.split("\n\n"))
        .filter(finding -> finding.contains(method))
        .findFirst()
        .orElseThrow(() -> new AssertionError("No " + method + " in\n" + text));
  }

  String enforced(RedisServer redis) {
    return text.replace("mode: observe", "mode: enforce")
        .replaceAll("(?m)^store: .*", "store: {url: '" + redis.url() + "', timeout: 60s}");
  }

  static Child check(String rules, Path archive) throws IOException {
    Path file = Files.writeString(archive.resolveSibling("rules.yaml"), rules);
    return Jvm.command("check", "--rules", file, archive).run();
  }

  /** How often two nodes together print each line. */
  static Map<String, Long> runsOnTwoNodes(Jvm jvm) {
    try (Child first = jvm.inheritClassPath().start();
        Child second = jvm.start()) {
      return Stream.of(first, second)
          .flatMap(node -> node.awaitSuccess().stdout().stream())
          .collect(Collectors.groupingBy(line -> line, Collectors.counting()));
    }
  }
}
