package dev.lockweave.hosts;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.acme.trouble.TroubledBank;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jdk;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Project;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** JVMs that are started in unusual ways. The agent works in them, or says why it cannot. */
class StartUpIT {
  @AutoClose private final BankFixture bank = new BankFixture();

  @ParameterizedTest
  @EnumSource
  @Tag("all")
  void theJarMayAlsoBeOnTheBootClassPath(Jdk jdk) {
    Jvm jvm = BankFixture.plain().on(jdk).options("-Xbootclasspath/a:" + Project.agentJar());

    Child exited = bank.assertLocks(jvm.rules(bank.rules()));

    assertThat(exited.stderr()).anyMatch(line -> line.matches(".*Lockweave [\\d.]+\\S* is on.*"));
  }

  @Test
  @Tag("all")
  void theFirstCallSucceedsWhileTheApplicationIsStillStarting() {
    try (Child app = neverDoneStarting().start()) {
      assertThat(app.nextLine()).isEqualTo("loading");
      assertThat(app.ask("post 1")).as("%s", app).isEqualTo("posted");
    }
  }

  @Test
  @Tag("all")
  void theAgentConnectsWithoutACallEvenIfTheApplicationGoesOnStarting() {
    try (Child app = neverDoneStarting().start()) {
      assertThat(app.nextLine()).isEqualTo("loading");
      BankFixture.eventually().until(() -> bank.redis.jedis().dbSize() > 0);
    }
  }

  /** On a machine this small, the agent puts off connecting while classes are being loaded. */
  private Jvm neverDoneStarting() {
    return Jvm.main(TroubledBank.class)
        .options("-XX:ActiveProcessorCount=2")
        .args("trouble-classes")
        .rules(bank.rules());
  }

  @Test
  void rulesThatDoNotFitTheHeapEndTheJvmWithOneLine() {
    String rules =
        IntStream.range(0, 60_000)
            .mapToObj(i -> "  - {method: com.acme.C%d#m, key: 'args[0]'}\n".formatted(i))
            .collect(joining("", "store: local\nrules:\n", ""));

    Child jvm = BankFixture.plain().options("-Xmx32m").rules(rules).run();

    assertThat(jvm.awaitExit()).as("%s", jvm).isEqualTo(2);
    assertThat(jvm.stdout()).isEmpty();
    assertThat(jvm.stderr()).singleElement().asString().contains("Give the JVM more memory");
  }

  @Test
  void propertiesForTheApplicationsLibrariesDoNotReachOurs() {
    Jvm jvm =
        BankFixture.plain()
            .property("io.netty.maxDirectMemory", 1024)
            .property("io.netty.eventLoop.maxPendingTasks", 1)
            .property("io.netty.allocator.type", "none")
            .property("net.bytebuddy.dump", "dumped")
            .property("mvel2.namespace", "nowhere/")
            .property("slf4j.provider", "com.acme.Missing");

    Child exited = bank.assertLocks(jvm.rules(bank.rules()));

    assertThat(exited.stderr()).noneMatch(line -> line.matches(".*(WARN|ERROR|SLF4J).*"));
    assertThat(jvm.rulesFile().getParent()).isDirectoryNotContaining("glob:**dumped*");
  }
}
