package dev.lockweave.instrumentation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.Jdk;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Leftovers;
import dev.lockweave.harness.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StartupIT {
  @RegisterExtension static final TestApps APPS = new TestApps();

  private static final String STOCK = "{method: '~Methods#reserve', name: stock, key: sku}";

  @Test
  void theJarIsSmallAndShowsOnlyItsEntryPoints() throws IOException {
    assertThat(Files.size(Project.agentJar())).isLessThanOrEqualTo(16_000_000);
    try (var jar = new JarFile(Project.agentJar().toFile())) {
      assertThat(jar.stream().filter(entry -> !entry.isDirectory()).map(JarEntry::getName))
          .filteredOn(
              name ->
                  !name.matches(
                      "isolated/.*\\.bin|META-INF/(MANIFEST.MF|LICENSE|NOTICE|third-party/.*)"))
          .isNotEmpty()
          .allMatch(name -> name.matches("dev/lockweave/boot/[^/]+\\.class"));
    }
  }

  @Test
  void theApplicationNoticesNothingButOneLine() {
    assertQuiet(Jdk.CURRENT);
  }

  @Tag("all")
  @ParameterizedTest
  @EnumSource(names = {"JAVA_8", "JAVA_25"})
  void theApplicationNoticesNothingButOneLineOnOtherReleases(Jdk jdk) {
    assertQuiet(jdk);
  }

  private static void assertQuiet(Jdk jdk) {
    var jvm = APPS.jvm().on(jdk).property("slf4j.provider", "com.acme.OwnProvider");
    try (var plain = jvm.start();
        var app = jvm.rules(APPS.rules(STOCK)).start()) {
      assertThat(app.ask("JvmState.logManager")).isEqualTo("OwnLogManager");
      assertThat(app.ask("Methods.open")).isEqualTo("[stock:a]");
      assertThat(app.ask("JvmState.libraries")).isEqualTo("[dev/lockweave/boot/Boot.class]");
      plain.ask("JvmState.logManager");
      plain.ask("Methods.open");
      assertThat(app.ask("JvmState.properties")).isEqualTo(plain.ask("JvmState.properties"));
      app.closeInput().awaitSuccess();
      assertThat(app.stdout()).hasSize(4);
      assertThat(app.stderr())
          .singleElement()
          .asString()
          .contains("is on: 1 rule from", "store " + APPS.redis.url());
    }
  }

  /** WildFly names its log manager in main, by when the agent may long have been at work. */
  @Test
  void theAgentStartsNeitherLoggingNorManagementNorTheFlightRecorder() {
    try (var app = APPS.jvm().options("-verbose:class").rules(APPS.rules(STOCK)).start()) {
      app.send("Methods.open").awaitLine("[stock:a]");
      assertThat(app.stdout())
          .anyMatch(line -> line.contains(" org.redisson."))
          .noneMatch(
              line ->
                  line.matches(
                      ".* (java.util.logging.LogManager|javax.management.MBeanServer\\w*) .*"))
          .noneMatch(line -> line.contains(" jdk.jfr."));
    }
  }

  @Test
  void theAgentGivenTwiceLocksOnce() {
    var once = "{method: '~Methods#reserve', name: job, type: once, window: 1m, on-busy: throw}";
    var jvm = APPS.jvm().rules(APPS.rules(once));
    try (var app = jvm.agent(jvm.rulesFile()).start()) {
      assertThat(app.ask("Methods.open")).isEqualTo("[job]");
      app.closeInput().awaitSuccess();
      assertThat(app.stderr()).hasSize(1);
    } finally {
      APPS.redis.jedis().del("lockweave:job");
    }
  }

  @Test
  void aSecondAgentWithOtherRulesStopsTheStart() throws IOException {
    var other = Files.writeString(Leftovers.folder().resolve("other.yaml"), APPS.rules());
    var app = APPS.jvm().rules(APPS.rules(STOCK)).agent(other).run();
    assertThat(app.awaitExit()).isEqualTo(2);
    assertThat(app.stderr()).last().asString().contains("put them all in one file");
  }

  @Test
  void wrongRulesStopTheJvmBeforeMainWithALineForEachMistake() {
    var rules =
        "store: redis://:hunter2@127.0.0.1:1\n"
            + "rules:\n"
            + "  - method: a.B#c\n"
            + "    kye: id\n"
            + "    wait: 3\n";
    try (var app = APPS.jvm().rules(rules).start()) {
      assertThat(app.awaitExit()).isEqualTo(2);
      assertThat(app.stdout()).isEmpty();
      assertThat(app.stderr())
          .satisfiesExactly(
              first -> assertThat(first).contains("lock-rules.yaml:4", "'key'"),
              second -> assertThat(second).contains("lock-rules.yaml:5"))
          .noneMatch(line -> line.contains("hunter2"));
    }
  }

  @Test
  void aStoreThatNoServerCouldMakeRightStopsTheStartWithoutAStackTrace() {
    var app =
        APPS.jvm().rules("store: {redisson: {singleServerConfig: {address: nowhere}}}\n").run();
    assertThat(app.awaitExit()).as("%s", app).isEqualTo(2);
    assertThat(app.stderr()).singleElement().asString().contains("lock-rules.yaml");
  }

  @Test
  void aRuleForAMethodOfTheJdkStopsTheStart() {
    var app = APPS.jvm().rules(APPS.rules("{method: 'java.util.HashMap#clear'}")).run();
    assertThat(app.awaitExit()).isEqualTo(2);
    assertThat(app.stderr())
        .singleElement()
        .asString()
        .contains("java.util.HashMap#clear(), which is part of the JDK");
  }

  @Test
  void whatHasMatchedNothingIsReportedAtExit() {
    var rules =
        APPS.rules(
            "{method: ['~Methods#reserve', '~Mehtods#hidden'], name: stock}",
            "{method: '~Inheritance.Payments#pay'}",
            "{method: '~Absent#run', mode: off}");
    try (var app = APPS.jvm().rules(rules).start()) {
      app.ask("Methods.open");
      app.ask("Inheritance$Payments.load");
      app.closeInput().awaitSuccess();
      assertThat(app.stderr())
          .filteredOn(line -> line.contains("has matched nothing"))
          .satisfiesExactly(
              typo ->
                  assertThat(typo)
                      .contains("Mehtods#hidden", "Did you mean 'com.acme.weaving.Methods'?"),
              bodiless -> assertThat(bodiless).contains("Payments#pay is abstract"));
    }
  }

  @Test
  void aLongDraftThatMatchesNothingIsSummedUpButAnEnforcedRuleIsAlwaysNamed() {
    var draft = IntStream.range(0, 40).mapToObj(i -> "{method: '~Idle#m" + i + "', mode: observe}");
    var rules = Stream.concat(draft, Stream.of("{method: '~Absent#run'}")).toArray(String[]::new);
    var app = APPS.jvm().rules(APPS.rules(rules)).run().awaitSuccess();

    assertThat(app.stderr()).filteredOn(line -> line.contains("Idle#m")).hasSize(5);
    assertThat(app.stderr())
        .anyMatch(line -> line.contains("Absent#run has not been loaded"))
        .anyMatch(line -> line.contains("Observed rules name 35 more method(s)"));
  }

  @Test
  void theFirstLineNamesTheStoreWithoutItsCredentials() {
    String url = APPS.redis.url() + "/3";
    String secret = url.replace("//", "//default:p@ss/word@");
    var app = APPS.jvm().agent().env("LOCKWEAVE_STORE", secret).run().awaitSuccess();

    assertThat(app.stderr())
        .anyMatch(line -> line.endsWith("is on: annotations only, store " + url + "."))
        .noneMatch(line -> line.contains("word@"));
  }

  @Test
  void annotationsNeedNoFile() {
    try (var app = APPS.jvm().agent().env("LOCKWEAVE_STORE", APPS.redis.url()).start()) {
      assertThat(app.ask("Inheritance.annotatedAbove")).isEqualTo("[book:a]");
      // A JVM that is killed may not have sent its release, and the next test would find the lock.
      app.closeInput().awaitSuccess();
    }
  }

  @Test
  void theCommandLineGivesItsReleaseAndRefusesWrongUsage() {
    assertThat(Jvm.command("--version").run().awaitSuccess().stdout())
        .singleElement()
        .asString()
        .matches("Lockweave \\d+\\.\\d+\\.\\d+.*");
    assertThat(Jvm.command().run().awaitExit()).isEqualTo(2);
  }

  @Test
  void theAgentStaysOutOfItsOwnCommands() {
    assertThat(Jvm.command("--version").rules("store: local\n").run().awaitSuccess().stderr())
        .isEmpty();
  }
}
