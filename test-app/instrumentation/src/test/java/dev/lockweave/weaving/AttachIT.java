package dev.lockweave.weaving;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jdk;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Leftovers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AttachIT {
  @RegisterExtension static final Theatre THEATRE = new Theatre();

  private static final String STOCK = "{method: '~Shapes#reserve', name: stock, key: sku}";

  @Test
  void attachDetachAndAttachAgainLeaveNoThreadBehind() throws IOException {
    cycle(Jdk.CURRENT, Jdk.CURRENT);
  }

  @Tag("all")
  @ParameterizedTest
  @CsvSource({"JAVA_8, JAVA_25", "JAVA_25, JAVA_8"})
  void theOldestAndTheNewestJavaAttachToEachOther(Jdk tool, Jdk target) throws IOException {
    cycle(tool, target);
  }

  private static void cycle(Jdk tool, Jdk target) throws IOException {
    var rules = save(STOCK, "{method: '~Heirs.Payments#pay', name: pay, key: 'args[0]'}");
    try (var app = THEATRE.stage().on(target).start()) {
      assertThat(app.ask("Shapes.open") + app.ask("Heirs.borrowed")).isEqualTo("[][][][]");
      var threads = app.ask("Host.threads");
      for (int round = 0; round < 2; round++) {
        var attach =
            Jvm.command("attach", app.pid(), "--rules", rules).on(tool).run().awaitSuccess();
        assertThat(attach.stdout()).singleElement().asString().contains("is on: 2 rules");
        assertThat(app.ask("Shapes.open")).isEqualTo("[stock:a]");
        assertThat(app.ask("Heirs.borrowed")).isEqualTo("[][pay:b][]");
        assertThat(app.ask("Host.threads")).contains("lockweave-");

        Jvm.command("detach", app.pid()).on(tool).run().awaitSuccess();
        assertThat(app.ask("Shapes.open")).isEqualTo("[]");
        awaitThreads(app, threads);
      }
      app.closeInput().awaitSuccess();
    }
  }

  @Test
  void aCallThatBeganUnderALockKeepsItAfterADetach() {
    var rules = "watchdog: 9s\n" + THEATRE.rules(STOCK, "{method: '~Traffic#linger', name: long}");
    try (var app = THEATRE.stage().rules(rules).start();
        var redis = THEATRE.redis.connect()) {
      assertThat(app.ask("Traffic.begin")).isEqualTo("[long]");
      var detach = Jvm.command("detach", app.pid()).run().awaitSuccess();
      assertThat(detach.stdout()).singleElement().asString().contains("keep their locks");
      assertThat(app.ask("Shapes.open")).isEqualTo("[long]");
      long expiry = redis.pexpireTime("lockweave:long");
      await().atMost(Child.PATIENCE).until(() -> redis.pexpireTime("lockweave:long") > expiry);

      assertThat(app.ask("Traffic.end")).isEqualTo("[long][]");
      await().atMost(Child.PATIENCE).until(() -> !app.ask("Host.threads").contains("lockweave"));
    }
  }

  @Test
  void aCallThatBeganBeforeAnAttachEndsWithoutALock() throws IOException {
    var rules =
        save(
            "{method: ['~Traffic#linger', '~Unfit.Stillborn#run'], name: long}",
            "{method: 'com.acme.secret.Door#o*', name: door}");
    try (var app = THEATRE.stage().start()) {
      assertThat(app.ask("Traffic.begin")).isEqualTo("[]");
      assertThat(app.ask("Loaders.kept")).isEqualTo("[][][][]");
      assertThat(app.ask("Unfit$Stillborn.run")).contains("ExceptionInInitializerError");
      Jvm.command("attach", app.pid()).in(rules.getParent()).run().awaitSuccess();
      assertThat(app.ask("Traffic.end")).isEqualTo("[][]");
      assertThat(app.ask("Loaders.kept")).isEqualTo("[door][shut][door][]");
    }
  }

  @Test
  void errorsComeBackToTheTerminalAndLeaveTheTargetAsItWas() throws IOException {
    try (var app = THEATRE.stage().classPath(new ClassFiles().huge().folder).start()) {
      assertThat(app.ask("Huge.run") + app.ask("Shapes.open")).isEqualTo("[][]");
      var threads = app.ask("Host.threads");

      assertProblem(
          "lock-rules.yaml:3", "attach", app.pid(), "--rules", save("{method: a.B#c, kye: id}"));
      assertProblem(
          "Method too large", "attach", app.pid(), "--rules", save(STOCK, "{method: '~Huge#run'}"));
      assertProblem("not on in that JVM", "detach", app.pid());

      assertThat(app.ask("Huge.run") + app.ask("Shapes.open")).isEqualTo("[][]");
      awaitThreads(app, threads);
      app.closeInput().awaitSuccess();
      assertThat(app.stderr())
          .noneMatch(line -> line.contains("ERROR") || line.contains("Exception"));
    }
  }

  @Test
  void aJvmThatForbidsAttachIsLeftAlone() {
    try (var app =
        THEATRE.stage().options("-XX:+DisableAttachMechanism", "-XX:-UsePerfData").start()) {
      app.ask("Shapes.open");
      assertProblem("Add -javaagent", "attach", app.pid());
      app.closeInput().awaitSuccess();
      assertThat(app.stdout()).hasSize(1);
    }
  }

  @Test
  void aJvmThatForbidsLateAgentsSaysHowToProceed() {
    try (var app = THEATRE.stage().options("-XX:-EnableDynamicAgentLoading").start()) {
      app.ask("Shapes.open");
      assertProblem("Add -javaagent", "attach", app.pid());
      assertThat(app.ask("Shapes.open")).isEqualTo("[]");
    }
  }

  @Test
  void aProcessThatIsNoJvmIsNotSignalled() {
    try (var cat = Child.start("cat")) {
      assertThat(cat.ask("up")).isEqualTo("up");
      assertProblem("is not a JVM", "attach", cat.pid());
      assertThat(cat.ask("still up")).isEqualTo("still up");
    }
  }

  @Test
  void withoutAPidTheCandidatesAreListedWithoutTheirArguments() {
    try (var app = THEATRE.stage().args("--password=hunter2").start()) {
      app.ask("Shapes.open");
      var list = Jvm.command("attach").run();
      assertThat(list.awaitExit()).isEqualTo(2);
      assertThat(list.stdout())
          .anyMatch(line -> line.trim().equals(app.pid() + "  com.acme.weaving.Stage"));
    }
  }

  private static Path save(String... rules) throws IOException {
    return Files.writeString(Leftovers.folder().resolve("lock-rules.yaml"), THEATRE.rules(rules));
  }

  private static void awaitThreads(Child app, String threads) {
    await()
        .atMost(Child.PATIENCE)
        .untilAsserted(() -> assertThat(app.ask("Host.threads")).isEqualTo(threads));
  }

  private static void assertProblem(String text, Object... command) {
    var run = Jvm.command(command).run();
    assertThat(run.awaitExit()).as("%s", run).isEqualTo(1);
    assertThat(String.join("\n", run.stderr())).contains(text).doesNotContain("\tat ");
  }
}
