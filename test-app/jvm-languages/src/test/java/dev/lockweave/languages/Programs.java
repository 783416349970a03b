package dev.lockweave.languages;

import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.RedisServer;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** One Redis for a test class. Its programs print the locks under which each of their cases ran. */
final class Programs implements BeforeAllCallback, AfterAllCallback {
  private RedisServer redis;

  @Override
  public void beforeAll(ExtensionContext context) {
    redis = RedisServer.start();
  }

  @Override
  public void afterAll(ExtensionContext context) {
    redis.close();
  }

  Jvm jvm(String mainClass, Path[] classPath) {
    return Jvm.main(mainClass).classPath(classPath).property("redis", redis.port());
  }

  /** A rules file from one rule a line, in which {@code ~} stands for a package. */
  String rules(String packageName, String rules) {
    return "store: {url: '%s', timeout: 30s}\nrules:\n".formatted(redis.url())
        + rules
            .replace("~", packageName)
            .lines()
            .map(rule -> "  - {" + rule + "}\n")
            .collect(Collectors.joining());
  }
}
