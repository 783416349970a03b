package dev.lockweave.adoption;

import static org.assertj.core.api.Assertions.assertThat;

import com.acme.ledger.LedgerNode;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.RedisServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Behind a JDK proxy an aspect can see an interface where a rule's className gives the class. */
@Tag("all")
class JdkProxyIT {
  private static final String NESTED = LedgerNode.class.getName() + "$";

  @AutoClose private static final RedisServer REDIS = RedisServer.start();
  @AutoClose private static Child ledger;

  @BeforeAll
  static void start() {
    String rule =
        "  - {annotation: %1$s%2$s, replaces: '%1$sAspects#%3$s', wait: 0,"
            + " exact-key: '{methodName}:{className}'}\n";
    ledger =
        Jvm.main(LedgerNode.class)
            .inheritClassPath()
            .env("REDIS_URL", REDIS.url())
            .rules(
                "store: {url: '%s', timeout: 30s}\nrules:\n".formatted(REDIS.url())
                    + rule.formatted(NESTED, "BySignature", "bySignature")
                    + rule.formatted(NESTED, "ByTarget", "byTarget"))
            .start();
  }

  @Test
  void anAspectThatSeesTheInterfaceStillTakesItsKeyBesideTheRule() {
    assertThat(whileLocked("post:" + NESTED + "Ledger", "post")).isEqualTo("BusyException");
    assertThat(whileLocked("post:" + NESTED + "DefaultLedger", "post"))
        .isEqualTo("LockBusyException");
    assertThat(ledger.ask("post")).isEqualTo("ran");
    ledger.awaitErrorLine("sees the interface " + NESTED + "Ledger");
  }

  @Test
  void oneThatSeesTheClassIsReplaced() {
    assertThat(whileLocked("close:" + NESTED + "DefaultLedger", "close"))
        .isEqualTo("LockBusyException");
    assertThat(ledger.ask("close")).isEqualTo("ran");
  }

  private static String whileLocked(String key, String call) {
    REDIS.jedis().hset(key, "another-node", "1");
    try {
      return ledger.ask(call);
    } finally {
      REDIS.jedis().del(key);
    }
  }
}
