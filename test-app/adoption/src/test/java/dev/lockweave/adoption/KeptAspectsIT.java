package dev.lockweave.adoption;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.acme.wallet.WalletNode;
import com.baomidou.lock.annotation.Lock4j;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Project;
import dev.lockweave.harness.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An aspect that does more than lock is not replaced: not by the agent, nor in check or scan. */
class KeptAspectsIT {
  private static final Path CLASSES =
      Project.file("test-app/adoption/target/classes/com/acme/wallet");

  @AutoClose private static final RedisServer REDIS = RedisServer.start();
  @AutoClose private static Child wallet;
  @TempDir static Path folder;

  @BeforeAll
  static void start() throws IOException {
    wallet = node(rules(""));
  }

  @Test
  void aTransactionThatTheAspectBeginsStillRollsBack() {
    assertThat(wallet.ask("withdraw")).isEqualTo("IllegalStateException: declined");
    assertThat(wallet.ask("state")).startsWith("balance 100,");
    assertThat(whileLocked("wallet", "withdraw")).isEqualTo("BusyException: The aspect is busy");
    awaitLogged("WalletAspects#inTransaction is not replaced", "@Transactional");
  }

  @Test
  void adviceAroundTheAspectsHelperStillRunsFromTheFirstCall() {
    assertThat(List.of(wallet.ask("close"), wallet.ask("close"))).containsOnly("ran");
    assertThat(wallet.ask("state")).endsWith("audited 2");
    awaitLogged("WalletAspects#withAudit is not replaced", "advice of its own");
  }

  @Test
  void lock4jKeepsTheApplicationsOwnFailureStrategy() {
    assertThat(whileLocked("lock4j:statement#", "statement"))
        .isEqualTo("BusyException: The application's own answer");
    assertThat(wallet.ask("statement")).isEqualTo("ran");
    awaitLogged("LockInterceptor#invoke is not replaced", "LockFailureStrategy");
  }

  @Test
  void forceReplaceSkipsAllThatTheAspectDoes() throws IOException {
    try (Child forced = node(rules(", force-replace: true"))) {
      assertThat(forced.ask("withdraw")).isEqualTo("IllegalStateException: declined");
      assertThat(forced.ask("close")).isEqualTo("ran");
      assertThat(forced.ask("state")).isEqualTo("balance 70, audited 0");
    }
  }

  @Test
  void checkReportsWhatTheClassesShow() throws IOException {
    Path rules = Files.writeString(folder.resolve("rules.yaml"), rules(""));
    Child check =
        Jvm.command("check", "--rules", rules, CLASSES, Project.locationOf(Lock4j.class)).run();

    assertThat(check.stdout())
        .contains("  com.acme.wallet.Wallet#withdrawAndFail() -> left to its aspect")
        .filteredOn(line -> line.startsWith("Problem: "))
        .satisfiesExactlyInAnyOrder(
            line -> assertThat(line).contains("#inTransaction is not replaced", "@Transactional"),
            line ->
                assertThat(line)
                    .contains("own LockFailureStrategy, in com.acme.wallet.WalletNode"));
  }

  @Test
  void scanDraftsNoRuleForThem() {
    assertThat(String.join("\n", Jvm.command("scan", CLASSES).run().awaitSuccess().stdout()))
        .contains("#inTransaction cannot be replaced", "left to lock4j, because it uses")
        .doesNotContain(
            "annotation: com.acme.wallet.Wallet$LockedTransaction", "annotation: com.baomidou");
  }

  private static String whileLocked(String key, String call) {
    REDIS.jedis().hset(key, "another-node", "1");
    try {
      return wallet.ask(call);
    } finally {
      REDIS.jedis().del(key);
    }
  }

  private static void awaitLogged(String subject, String reason) {
    await()
        .atMost(Child.PATIENCE)
        .untilAsserted(
            () ->
                assertThat(wallet.stderr())
                    .filteredOn(line -> line.contains(subject))
                    .singleElement()
                    .asString()
                    .contains(reason));
  }

  private static String rules(String moreFields) throws IOException {
    String rule =
        "  - {annotation: com.acme.wallet.Wallet.%s, replaces: com.acme.wallet.WalletAspects#%s,"
            + " exact-key: wallet, wait: 0%s}\n";
    return Files.readString(Project.file("agent-config-examples/adopt-lock4j.yaml"))
        + rule.formatted("LockedTransaction", "inTransaction", moreFields)
        + rule.formatted("LockedAudit", "withAudit", moreFields);
  }

  private static Child node(String rules) {
    return Jvm.main(WalletNode.class)
        .inheritClassPath()
        .env("REDIS_URL", REDIS.url())
        .rules(rules)
        .start();
  }
}
