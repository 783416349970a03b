package dev.lockweave.discovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.grack.nanojson.JsonObject;
import com.sun.tools.attach.VirtualMachine;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jvm;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code discover} does to the JVM that it watches, and how the command ends. */
class WatchedJvmIT {
  private static CorpusDatabase database;

  @BeforeAll
  static void startDatabase() throws SQLException {
    database = new CorpusDatabase();
  }

  @AfterAll
  static void stopDatabase() throws SQLException {
    database.close();
  }

  @Test
  void aKilledCommandLeavesTheJvmAsItWas(@TempDir Path temporary, @TempDir Path agents)
      throws Exception {
    try (Child node = Discover.ready(database.node())) {
      Discover.call(node, "RacingJdbc.deposit 101 5");
      Jvm discover = Jvm.command("discover", node.pid()).property("java.io.tmpdir", temporary);
      try (Child command = discover.start()) {
        command.awaitErrorLine("Watching");
        attachProbe(node, agents);
        assertThat(classesThatRecord(node)).contains("RacingJdbc", "Database", "JdbcConnection");

        Child rival = Jvm.command("discover", node.pid()).run();
        assertThat(rival.awaitExit()).isEqualTo(1);
        assertThat(rival.stderr()).contains("Another 'discover' is already watching that JVM.");
      }

      await().atMost(Child.PATIENCE).until(() -> node.ask("Probe.agentThreads").endsWith("[]"));
      assertThat(classesThatRecord(node)).isEmpty();
      assertThat(temporary).isEmptyDirectory();
      assertThat(node.stderr()).isEmpty();

      Child again = Jvm.command("discover", node.pid(), "--for", "100ms").run().awaitSuccess();
      assertThat(again.stdout())
          .contains("rules: []")
          .anyMatch(line -> line.contains("No SQL ran"));
    }
  }

  private static List<String> classesThatRecord(Child node) {
    String list = node.ask("Probe.classesThatRecord").replaceAll("returned \\[|]", "");
    return list.isEmpty() ? List.of() : List.of(list.split(", "));
  }

  /** Makes {@code Probe} an agent, so that it can see the code that the JVM runs. */
  private static void attachProbe(Child node, Path folder) throws Exception {
    var manifest = new Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    manifest.getMainAttributes().putValue("Agent-Class", "com.acme.corpus.Probe");
    manifest.getMainAttributes().putValue("Can-Retransform-Classes", "true");
    Path jar = folder.resolve("probe.jar");
    new JarOutputStream(Files.newOutputStream(jar), manifest).close();
    VirtualMachine jvm = VirtualMachine.attach(Long.toString(node.pid()));
    jvm.loadAgent(jar.toString());
    jvm.detach();
  }

  @Test
  void worksBesideAnAgentThatIsEnforcing() throws Exception {
    String rules =
        """
        store: local
        rules:
          - {method: com.acme.corpus.jdbc.RacingJdbc#deposit, name: money, key: accountId}
          - {method: com.acme.corpus.jdbc.RacingJdbc#register, key: email, mode: observe}
          - {method: com.acme.corpus.jdbc.RacingJdbc#createInvoice, type: dedupe, window: 1h}
        """;
    try (Child node = Discover.ready(database.node().rules(rules));
        Child command = Discover.start(node)) {
      Discover.call(node, "RacingJdbc.deposit 101 5");
      Discover.call(node, "RacingJdbc.withdraw 102 5");
      Discover.call(node, "RacingJdbc.register anna anna@example.com");
      Discover.call(node, "RacingJdbc.createInvoice anna");
      assertThat(node.ask("RacingJdbc.createInvoice anna")).contains("LockBusyException");

      assertThat(Discover.finish(command))
          .contains("RacingJdbc#deposit: the enforced rule 'money' covers it")
          .doesNotContain("method: com.acme.corpus.jdbc.RacingJdbc#deposit")
          .contains("method: com.acme.corpus.jdbc.RacingJdbc#withdraw", "key: accountId")
          .contains("The enforced rule 'money' guards this table too.")
          .contains("method: com.acme.corpus.jdbc.RacingJdbc#register", "key: email");
      assertThat(node.ask("RacingJdbc.createInvoice anna")).contains("LockBusyException");
    }
  }

  @Test
  void printsTheLastReportOfAJvmThatDies() throws Exception {
    try (Child node = Discover.ready(database.node());
        Child command = Discover.start(node)) {
      node.kill();

      command.awaitErrorLine("has ended or stopped answering");
      assertThat(command.awaitSuccess().stdout()).contains("rules: []");
    }
  }

  @Test
  void listsWhatItCannotParseAndHeedsThePoolsIsolation() throws Exception {
    Jvm serializable = database.node().property("isolation", "TRANSACTION_SERIALIZABLE");
    try (Child node = Discover.ready(serializable);
        Child command = Discover.start(node)) {
      Discover.call(node, "Probe.runUnusualSql hunter2");
      Discover.call(node, "Probe.runUnusualSql hunter3");
      Discover.call(node, "RacingJdbc.transfer 101 102 5");
      Discover.call(node, "RacingJdbc.deposit 101 5");

      assertThat(Discover.finish(command))
          .contains(
              "2 statement(s) could not be parsed:", "2 x select * from table(id varchar = (?))")
          .doesNotContain("hunter")
          .contains("RacingJdbc#transfer: the transaction is serializable")
          .contains("method: com.acme.corpus.jdbc.RacingJdbc#deposit");
    }
  }

  @Tag("all")
  @Test
  void findsRacesInCallsThatAreBusyOrNeverEnd() throws Exception {
    try (Child node = Discover.ready(database.node());
        Child command = Discover.start(node, "--json")) {
      Discover.call(node, "Probe.startIdleWorkers 60");
      Discover.call(node, "Probe.depositOften 10000");
      Discover.call(node, "RacingJdbc.withdraw 102 0");
      JsonObject report = Discover.finishAsJson(command);

      assertThat(Discover.objects(report, "findings").stream().map(Discover::shortName))
          .containsExactlyInAnyOrder(
              "RacingJdbc.chargeWithLiterals", "RacingJdbc.deposit", "RacingJdbc.withdraw");
      assertThat(report.getLong("statements")).isEqualTo(60 * 100 + 2 * 10_000 + 2);
      assertThat(report.getLong("analysedStatements")).isLessThan(report.getLong("statements"));
    }
  }

  @Tag("all")
  @Test
  void staysWithin32MegabytesWhenNoTwoStatementsAreAlike() throws Exception {
    try (Child node = Discover.ready(database.node())) {
      Discover.call(node, "Probe.runDistinctStatements 0 1000");
      long before = usedKilobytes(node);
      try (Child command = Discover.start(node, "--json")) {
        for (int round = 1; round <= 6; round++) {
          Discover.call(node, "Probe.runDistinctStatements " + round * 2000 + " 2000");
          assertThat(usedKilobytes(node) - before).isLessThan(32 * 1024);
        }
        assertThat(Discover.finishAsJson(command).getLong("statements")).isEqualTo(12_000);
      }
    }
  }

  @Tag("all")
  @Test
  void staysWithin32MegabytesInALargeApplication(@TempDir Path folder) throws Exception {
    Path jar = LargeApplication.writeJar(folder.resolve("large.jar"));
    try (Child node =
        Discover.ready(
            database.node().classPath(jar).options("-XX:MarkSweepAlwaysCompactCount=1"))) {
      Discover.call(node, "Probe.loadLargeApplication " + LargeApplication.CLASSES);
      Discover.call(node, "RacingJdbc.deposit 101 5");
      long before = usedKilobytes(node);
      try (Child command = Discover.start(node, "--json")) {
        Discover.call(node, "RacingJdbc.deposit 101 5");

        assertThat(usedKilobytes(node) - before).isLessThan(32 * 1024);
        JsonObject report = Discover.finishAsJson(command);
        assertThat(report.getLong("watchedMethods")).isEqualTo(4_000);
        assertThat(report.getBoolean("reachedMethodLimit")).isTrue();
      }
    }
  }

  private static long usedKilobytes(Child node) {
    return Long.parseLong(node.ask("Probe.usedKilobytes").split(" ")[1]);
  }

  @Test
  void refusesADurationWithNoUnit() {
    Child command = Jvm.command("discover", 1, "--for", "10").run();

    assertThat(command.awaitExit()).isEqualTo(2);
    assertThat(command.stderr().get(0)).contains("10 needs a unit");
  }
}
