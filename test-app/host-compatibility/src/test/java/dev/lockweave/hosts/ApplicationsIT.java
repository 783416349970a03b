package dev.lockweave.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.acme.logging.LateLogManager;
import com.acme.oldlibraries.BankWithOldLibraries;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jdk;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Project;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Applications on the plain class path that an agent could disturb. */
class ApplicationsIT {
  @AutoClose private final BankFixture bank = new BankFixture();

  @Test
  void aSynchronizedMethodIsLockedAndTheLogMentionsItsMonitorOnce() {
    Jvm jvm = BankFixture.plain().property("bank.synchronized", true);
    BankFixture.assertOverlaps(jvm);
    Child exited = bank.assertLocks(jvm.rules(bank.rules("postInMonitor", "100ms")));
    assertThat(exited.stderr()).filteredOn(line -> line.contains("monitor")).hasSize(1);
  }

  @ParameterizedTest
  @EnumSource
  @Tag("all")
  void aLogManagerCanStillBeChosenAfterTheAgentHasConnected(Jdk jdk) {
    Jvm jvm = Jvm.main(LateLogManager.Main.class).on(jdk);
    BankFixture.assertOverlaps(jvm);
    try (Child app = jvm.rules(bank.rules()).start()) {
      await()
          .atMost(Child.PATIENCE)
          .until(() -> bank.redis.jedis().clientList().lines().count() > 1);
      assertThat(app.ask("install")).isEqualTo("LateLogManager");
      bank.assertLocks(app);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"CURRENT", "JAVA_8"})
  @Tag("all")
  void anApplicationKeepsItsOldLibrariesAndItsRlockSharesOurKeys(Jdk jdk) {
    Jvm jvm =
        Jvm.main(BankWithOldLibraries.class)
            .on(jdk)
            .classPath(
                Project.file("test-app/host-compatibility/target/old-libraries").resolve("*"))
            .args(bank.redis.url());
    String libraries =
        "redisson-3.16.8.jar 4.1.73.Final snakeyaml-1.27.jar mvel2-2.4.14.Final.jar"
            + " byte-buddy-1.11.0.jar 3 DynamicOptimizer generated";
    try (Child app = jvm.start()) {
      BankFixture.assertOverlaps(app::ask, app);
      assertThat(app.ask("libraries")).isEqualTo(libraries);
    }
    try (Child app = jvm.rules(bank.rules()).start()) {
      bank.assertLocks(app);
      assertThat(app.ask("libraries")).isEqualTo(libraries);
      assertThat(app.ask("try-lock " + BankFixture.key("4"))).isEqualTo("true");
      assertThat(app.ask("post 4")).isEqualTo(BankFixture.BUSY);
    }
  }
}
