package dev.lockweave.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.RedisServer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** It has a server of its own, because that server logs the failure. */
@Tag("all")
class LostLockIT {
  private static final String RULES =
      "rules:\n- {method: com.acme.web.Imports#start, name: import, key: id, on-lost: throw}\n";

  @Test
  void aSuspendedRequestWhoseLockWasLostFailsIfTheRuleSaysSo() {
    try (RedisServer redis = RedisServer.start();
        WebNode node =
            WebNode.of(
                Edition.JAKARTA
                    .jvm("com.acme.embedded.TomcatShop")
                    .rules(Recipes.store(redis) + RULES)
                    .start())) {
      var response = node.send("rest/import?style=plain&value=a", "");
      node.awaitOutput("ran import a");
      assertThat(redis.jedis().del("lockweave:import:a")).isOne();

      node.post("servlet/finish-import?value=a");

      assertThat(response.join().statusCode()).isEqualTo(500);
    }
  }
}
