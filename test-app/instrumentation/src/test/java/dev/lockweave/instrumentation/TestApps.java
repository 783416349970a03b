package dev.lockweave.instrumentation;

import com.acme.weaving.ScenarioRunner;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Leftovers;
import dev.lockweave.harness.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** One Redis for a test class, and the applications that use it. */
final class TestApps implements BeforeAllCallback, AfterAllCallback {
  RedisServer redis;

  @Override
  public void beforeAll(ExtensionContext context) {
    redis = RedisServer.start();
  }

  @Override
  public void afterAll(ExtensionContext context) {
    redis.close();
  }

  /** Without the agent. */
  Jvm jvm() {
    return Jvm.main(ScenarioRunner.class).property("redis", redis.port());
  }

  Path save(String... rules) throws IOException {
    return Files.writeString(Leftovers.folder().resolve("lock-rules.yaml"), rules(rules));
  }

  /** A rules file, in which {@code ~} stands for the application's package. */
  String rules(String... rules) {
    String list = rules.length == 0 ? " []" : "\n  - " + String.join("\n  - ", rules);
    return "store: {url: '%s', timeout: 30s}\nrules:%s\n"
        .formatted(redis.url(), list.replace("~", "com.acme.weaving."));
  }
}
