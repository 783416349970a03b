package dev.lockweave.instrumentation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jdk;
import dev.lockweave.harness.Jvm;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AttachIT {
  @RegisterExtension static final TestApps APPS = new TestApps();

  private static final String STOCK = "{method: '~Methods#reserve', name: stock, key: sku}";

  @Test
  void attachDetachAndAttachAgainLeaveNoThreadBehind() throws IOException {
    attachAndDetachTwice(Jdk.CURRENT, Jdk.CURRENT);
  }

  @Tag("all")
  @ParameterizedTest
  @CsvSource({"JAVA_8, JAVA_25", "JAVA_25, JAVA_8"})
  void theOldestAndTheNewestJavaAttachToEachOther(Jdk tool, Jdk target) throws IOException {
    attachAndDetachTwice(tool, target);
  }

  private static void attachAndDetachTwice(Jdk tool, Jdk target) throws IOException {
    var rules =
        APPS.save(STOCK, "{method: '~Inheritance.Payments#pay', name: pay, key: 'args[0]'}");
    try (var app = APPS.jvm().on(target).start()) {
      assertThat(app.ask("Methods.open") + app.ask("Inheritance.implementedBySuperclass"))
          .isEqualTo("[][][][]");
      var threads = app.ask("JvmState.threads");
      for (int round = 0; round < 2; round++) {
        var attach =
            Jvm.command("attach", app.pid(), "--rules", rules).on(tool).run().awaitSuccess();
        assertThat(attach.stdout()).singleElement().asString().contains("is on: 2 rules");
        assertThat(app.ask("Methods.open")).isEqualTo("[stock:a]");
        assertThat(app.ask("Inheritance.implementedBySuperclass")).isEqualTo("[][pay:b][]");
        assertThat(app.ask("Methods.parameterName")).isEqualTo("sku");
        assertThat(app.ask("JvmState.threads")).contains("lockweave-");

        Jvm.command("detach", app.pid()).on(tool).run().awaitSuccess();
        assertThat(app.ask("Methods.open")).isEqualTo("[]");
        assertThat(app.ask("Methods.parameterName")).isEqualTo("sku");
        awaitThreads(app, threads);
      }
      app.closeInput().awaitSuccess();
    }
  }

  @Test
  void aCallThatBeganUnderALockKeepsItAfterADetach() {
    var rules =
        "watchdog: 9s\n"
            + APPS.rules(STOCK, "{method: '~RunningCalls#waitUntilEnded', name: long}");
    try (var app = APPS.jvm().rules(rules).start();
        var redis = APPS.redis.connect()) {
      assertThat(app.ask("RunningCalls.begin")).isEqualTo("[long]");
      var detach = Jvm.command("detach", app.pid()).run().awaitSuccess();
      assertThat(detach.stdout()).singleElement().asString().contains("keep their locks");
      assertThat(app.ask("Methods.open")).isEqualTo("[long]");
      long expiry = redis.pexpireTime("lockweave:long");
      await().atMost(Child.PATIENCE).until(() -> redis.pexpireTime("lockweave:long") > expiry);

      assertThat(app.ask("RunningCalls.end")).isEqualTo("[long][]");
      await()
          .atMost(Child.PATIENCE)
          .until(() -> !app.ask("JvmState.threads").contains("lockweave"));
    }
  }

  @Test
  void aCallThatBeganBeforeAnAttachEndsWithoutALock() throws IOException {
    var rules =
        APPS.save(
            "{method: ['~RunningCalls#waitUntilEnded', '~Unweavable.FailingInitializer#run'], name: long}",
            "{method: 'com.acme.secret.Door#o*', name: door}");
    try (var app = APPS.jvm().start()) {
      assertThat(app.ask("RunningCalls.begin")).isEqualTo("[]");
      assertThat(app.ask("ClassLoaders.longLived")).isEqualTo("[][][][]");
      assertThat(app.ask("Unweavable$FailingInitializer.run"))
          .contains("ExceptionInInitializerError");
      Jvm.command("attach", app.pid()).in(rules.getParent()).run().awaitSuccess();
      assertThat(app.ask("RunningCalls.end")).isEqualTo("[][]");
      assertThat(app.ask("ClassLoaders.longLived")).isEqualTo("[door][shut][door][]");
    }
  }

  @Test
  void errorsComeBackToTheTerminalAndLeaveTheTargetAsItWas() throws IOException {
    try (var app = APPS.jvm().classPath(new GeneratedClasses().huge().folder).start()) {
      assertThat(app.ask("Huge.run") + app.ask("Methods.open")).isEqualTo("[][]");
      var threads = app.ask("JvmState.threads");

      assertProblem(
          "lock-rules.yaml:3",
          "attach",
          app.pid(),
          "--rules",
          APPS.save("{method: a.B#c, kye: id}"));
      assertProblem(
          "Method too large",
          "attach",
          app.pid(),
          "--rules",
          APPS.save(STOCK, "{method: '~Huge#run'}"));
      assertProblem("not on in that JVM", "detach", app.pid());

      assertThat(app.ask("Huge.run") + app.ask("Methods.open")).isEqualTo("[][]");
      awaitThreads(app, threads);
      app.closeInput().awaitSuccess();
      assertThat(app.stderr())
          .noneMatch(line -> line.contains("ERROR") || line.contains("Exception"));
    }
  }

  @Test
  void aJvmThatForbidsAttachIsLeftAlone() {
    try (var app = APPS.jvm().options("-XX:+DisableAttachMechanism", "-XX:-UsePerfData").start()) {
      app.ask("Methods.open");
      assertProblem("Add -javaagent", "attach", app.pid());
      app.closeInput().awaitSuccess();
      assertThat(app.stdout()).hasSize(1);
    }
  }

  @Test
  void aJvmThatForbidsLateAgentsSaysHowToProceed() {
    try (var app = APPS.jvm().options("-XX:-EnableDynamicAgentLoading").start()) {
      app.ask("Methods.open");
      assertProblem("Add -javaagent", "attach", app.pid());
      assertThat(app.ask("Methods.open")).isEqualTo("[]");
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
    try (var app = APPS.jvm().args("--password=hunter2").start()) {
      app.ask("Methods.open");
      var list = Jvm.command("attach").run();
      assertThat(list.awaitExit()).isEqualTo(2);
      assertThat(list.stdout())
          .anyMatch(line -> line.trim().equals(app.pid() + "  com.acme.weaving.ScenarioRunner"));
    }
  }

  private static void awaitThreads(Child app, String threads) {
    await()
        .atMost(Child.PATIENCE)
        .untilAsserted(() -> assertThat(app.ask("JvmState.threads")).isEqualTo(threads));
  }

  private static void assertProblem(String text, Object... command) {
    var run = Jvm.command(command).run();
    assertThat(run.awaitExit()).as("%s", run).isEqualTo(1);
    assertThat(String.join("\n", run.stderr())).contains(text).doesNotContain("\tat ");
  }
}
