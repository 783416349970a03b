package dev.lockweave.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.Child;
import dev.lockweave.harness.DatabaseServer;
import dev.lockweave.harness.Jdk;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Leftovers;
import dev.lockweave.harness.Ports;
import dev.lockweave.harness.PostgresServer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The application has no permission but to read its one property. */
@Tag("all")
class SecurityManagerIT {
  private static final String APPLICATION_GRANT =
      "grant { permission java.util.PropertyPermission \"bank.*\", \"read\"; };\n";

  @AutoClose private final BankFixture bank = new BankFixture();

  @ParameterizedTest
  @EnumSource(names = {"CURRENT", "JAVA_8"})
  void theGrantThatTheAgentAsksForIsEnough(Jdk jdk) throws IOException {
    int metrics = Ports.free();
    String rules = bank.rules() + "metrics: " + metrics + "\n";

    try (Child app = restricted(jdk, grantAskedFor(jdk)).rules(rules).start()) {
      bank.assertLocks(app);
      BankFixture.eventually()
          .ignoreExceptions()
          .untilAsserted(() -> assertThat(scrape(metrics)).contains("lockweave_calls_total"));
      assertNoErrorUntilExit(app);
    }
  }

  @Test
  void itIsEnoughForADatabaseAndItsDriverToo() throws IOException {
    try (DatabaseServer database = PostgresServer.start()) {
      String store = database.store().replaceFirst("}$", ", timeout: 1m}");
      String rules = bank.rules().replaceFirst("store: .*", "store: " + store);
      try (Child app = restricted(Jdk.CURRENT, grantAskedFor(Jdk.CURRENT)).rules(rules).start()) {
        assertThat(app.ask("enter 1")).as("%s", app).isEqualTo("inside");
        assertThat(database.sql("SELECT id FROM lockweave_locks WHERE id LIKE 'L%' AND running"))
            .hasSize(1);
        assertThat(app.ask("leave")).isEqualTo("left");
        assertNoErrorUntilExit(app);
      }
    }
  }

  @Test
  void aLockedMethodGainsNoPermission() throws IOException {
    Jvm jvm = restricted(Jdk.CURRENT, grantAskedFor(Jdk.CURRENT)).rules(bank.rules());

    try (Child app = jvm.start()) {
      assertThat(app.ask("post 1")).isEqualTo("posted");
      assertThat(app.ask("read-home 1")).isEqualTo("AccessControlException");
    }
  }

  /** Starts the agent with no grant, and takes the grant from its message. */
  private String grantAskedFor(Jdk jdk) throws IOException {
    Child refused = restricted(jdk, "").rules(bank.rules()).run();

    assertThat(refused.awaitExit()).as("%s", refused).isEqualTo(2);
    var lines = refused.stderr().stream().filter(line -> !line.startsWith("WARNING")).toList();
    assertThat(lines).singleElement().asString().contains("grant codeBase", "lockweave-agent.jar");
    return lines.get(0).substring(lines.get(0).indexOf("grant codeBase"));
  }

  private static Jvm restricted(Jdk jdk, String grant) throws IOException {
    Path policy =
        Files.writeString(Leftovers.folder().resolve("policy"), APPLICATION_GRANT + grant);
    return BankFixture.plain()
        .on(jdk)
        .options("-Djava.security.manager")
        .property("java.security.policy", policy);
  }

  private static void assertNoErrorUntilExit(Child app) {
    assertThat(app.closeInput().awaitSuccess().stderr())
        .noneMatch(line -> line.contains("ERROR") || line.contains("access denied"));
  }

  private static String scrape(int port) throws IOException {
    try (var in = URI.create("http://127.0.0.1:" + port + "/metrics").toURL().openStream()) {
      return new String(in.readAllBytes());
    }
  }
}
