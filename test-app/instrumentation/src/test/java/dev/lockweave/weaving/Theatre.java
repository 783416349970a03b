package dev.lockweave.weaving;

import com.acme.weaving.Stage;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.RedisServer;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** One Redis for a test class, and the stages that use it. */
final class Theatre implements BeforeAllCallback, AfterAllCallback {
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
  Jvm stage() {
    return Jvm.main(Stage.class).property("redis", redis.port());
  }

  /** A rules file, in which {@code ~} stands for the application's package. */
  String rules(String... rules) {
    String list = rules.length == 0 ? " []" : "\n  - " + String.join("\n  - ", rules);
    return "store: {url: '%s', timeout: 30s}\nrules:%s\n"
        .formatted(redis.url(), list.replace("~", "com.acme.weaving."));
  }
}
