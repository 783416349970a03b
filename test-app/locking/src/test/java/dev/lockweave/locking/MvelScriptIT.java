package dev.lockweave.locking;

import static org.assertj.core.api.Assertions.assertThat;

import com.acme.app.LateLoggingApp;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.RedisServer;
import org.junit.jupiter.api.Test;

class MvelScriptIT {
  @Test
  void aScriptGivesTheKeyWithoutStartingTheJvmsLogging() {
    try (RedisServer redis = RedisServer.start()) {
      String rules =
          """
          store: {url: '%s', timeout: 30s}
          log: {level: warn}
          rules:
            - method: com.acme.app.LateLoggingApp#locked
              name: script
              type: once
              window: 1h
              key:
                mvel: |
                  import com.acme.app.LateLoggingApp;
                  def shout(text) { new StringBuilder(text).append('!').toString() };
                  zones = ['eu': 1, 'us': 2];
                  shout(LateLoggingApp.getSimpleName()) + zones['us']
              when: {mvel: "new java.util.ArrayList([1, 2]).size() == 2"}
          """
              .formatted(redis.url());

      Child app = Jvm.main(LateLoggingApp.class).rules(rules).run();

      assertThat(app.awaitSuccess().stdout()).startsWith("own log manager");
      assertThat(app.stderr()).isEmpty();
      assertThat(redis.jedis().exists("lockweave:script:LateLoggingApp!2")).isTrue();
    }
  }

  @Test
  void aSyntaxErrorStopsTheStart() {
    Child app =
        Jvm.main(LateLoggingApp.class)
            .rules("store: local\nrules: [{method: a.B#c, key: {mvel: 'if (a) {'}}]")
            .run();

    assertThat(app.awaitExit()).isEqualTo(2);
    assertThat(app.stderr()).singleElement().asString().contains(":2:", "unbalanced braces");
  }
}
