package dev.lockweave.logging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.acme.reports.PlainApplication;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jdk;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Project;
import dev.lockweave.harness.WildFlyServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code log: {to: application}}. */
@Tag("all")
class ApplicationLogIT {
  private static final String RULES =
      """
      store: local
      log: {to: application}
      rules:
        - {method: com.acme.reports.Reports#slow, name: slow, lease: 1s}
        - {method: com.acme.reports.Reports#audit, name: audit, lease: 1s}
        - {method: com.acme.reports.Reports#quick, name: quick}
      """;
  private static final String LOST = "lost the lock lockweave:slow";

  @TempDir private Path folder;

  @Test
  void aLostLockIsInSpringBootsLogFile() {
    Path log = folder.resolve("application.log");
    Jvm jvm = Jvm.jar(built("reports-boot.jar")).property("logging.file.name", log);

    try (Child app = jvm.rules(RULES).start()) {
      assertThat(awaitLostLockIn(log)).containsPattern("ERROR .* dev.lockweave +: Rule 'slow'");
      app.closeInput().awaitSuccess();
      assertThat(app.stderr()).first().asString().contains("is on: 3 rules");
      assertThat(app.stderr()).noneMatch(line -> line.contains(LOST));
    }
  }

  @Test
  void aLostLockIsInWildFlysServerLog() throws IOException {
    try (var server = WildFlyServer.launch(jvm -> jvm.rules(RULES), war()).awaitStart()) {
      server.get("/reports/slow");

      assertThat(awaitLostLockIn(server.deployments().resolveSibling("log/server.log")))
          .containsPattern("ERROR \\[dev.lockweave] .* Rule 'slow'");
      assertThat(server.process().stderr()).noneMatch(line -> line.contains(LOST));
    }
  }

  @ParameterizedTest
  @EnumSource
  void javaLoggingGetsTheLinesOnlyOnceTheApplicationHasStartedIt(Jdk jdk) {
    try (Child app = plain().on(jdk).start()) {
      app.awaitErrorLine("is on: 3 rules");

      assertThat(app.ask("plain-handler")).isEqualTo("OwnLogManager");
      assertThat(app.send("slow").awaitLine(LOST)).startsWith("SEVERE dev.lockweave Rule 'slow'");
    }
  }

  @Test
  void aHandlerThatBlocksStopsNoCallAndLosesNoLine() {
    try (Child app = plain().start()) {
      app.send("blocking-handler").awaitLine("done");
      app.send("slow").awaitLine("SEVERE");

      app.send("slow").send("quick").awaitLine("done quick");
      app.closeInput().awaitSuccess();

      assertThat(app.stderr()).filteredOn(line -> line.contains(LOST)).hasSize(2);
    }
  }

  @Test
  void aLineThatAHandlerRefusesGoesToStandardError() {
    try (Child app = plain().start()) {
      app.send("throwing-handler").awaitLine("done");

      app.send("slow").awaitErrorLine(LOST);
    }
  }

  @Test
  void aHandlersOwnLostLockIsNotPassedBackToIt() {
    try (Child app = plain().start()) {
      app.send("locking-handler").awaitLine("done");

      app.send("slow").awaitLine(LOST);

      app.awaitErrorLine("lost the lock lockweave:audit");
      assertThat(app.stdout()).noneMatch(line -> line.contains("lockweave:audit"));
    }
  }

  private static Jvm plain() {
    return Jvm.main(PlainApplication.class.getName()).classPath(built("classes")).rules(RULES);
  }

  private static Path built(String name) {
    return Project.file("test-app/application-log/target/" + name);
  }

  private static String awaitLostLockIn(Path log) {
    return await()
        .atMost(Child.PATIENCE)
        .ignoreExceptions()
        .until(() -> Files.readString(log), text -> text.contains(LOST));
  }

  private Path war() throws IOException {
    Path war = folder.resolve("reports.war");
    try (var out = new JarOutputStream(Files.newOutputStream(war))) {
      for (String name : List.of("Reports", "ReportsServlet")) {
        String file = "com/acme/reports/" + name + ".class";
        out.putNextEntry(new JarEntry("WEB-INF/classes/" + file));
        Files.copy(built("classes/" + file), out);
      }
    }
    return war;
  }
}
