package dev.lockweave.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Project;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.CoverageBuilder;
import org.jacoco.core.tools.ExecFileLoader;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each other agent instruments the very method that is locked, and must go on working. */
class OtherAgentsIT {
  enum Order {
    LOCKWEAVE_FIRST,
    LOCKWEAVE_LAST
  }

  @AutoClose private final BankFixture bank = new BankFixture();
  @TempDir private Path folder;

  @Test
  void theAgentGivenTwiceTakesOneLockForEachCall() {
    BankFixture.assertOverlaps(BankFixture.plain());
    bank.assertLocks(BankFixture.plain().rules(bank.rules()).rules(bank.rules()));
  }

  @Test
  @Tag("all")
  void theOtherAgentsAloneLetCallsOverlap() {
    BankFixture.assertOverlaps(withJacoco(withOpenTelemetry(BankFixture.plain())));
  }

  @ParameterizedTest
  @EnumSource
  @Tag("all")
  void aLockedMethodIsStillTracedByOpenTelemetry(Order order) {
    Child exited = bank.assertLocks(both(order, OtherAgentsIT::withOpenTelemetry));
    assertThat(exited.stderr()).anyMatch(line -> line.contains("'Ledger.post'"));
  }

  @ParameterizedTest
  @EnumSource
  @Tag("all")
  void aLockedMethodIsStillCoveredByJacoco(Order order) throws IOException {
    bank.assertLocks(both(order, this::withJacoco));

    var recorded = new ExecFileLoader();
    recorded.load(folder.resolve("jacoco.exec").toFile());
    var coverage = new CoverageBuilder();
    new Analyzer(recorded.getExecutionDataStore(), coverage)
        .analyzeAll(Archive.CLASSES.resolve("com/acme/bank/Ledger.class").toFile());
    assertThat(coverage.getClasses().iterator().next().getMethods())
        .filteredOn(method -> method.getLineCounter().getMissedCount() == 0)
        .anyMatch(method -> method.getName().equals("post"));
  }

  private Jvm both(Order order, UnaryOperator<Jvm> other) {
    return order == Order.LOCKWEAVE_FIRST
        ? other.apply(BankFixture.plain().rules(bank.rules()))
        : other.apply(BankFixture.plain()).rules(bank.rules());
  }

  private static Jvm withOpenTelemetry(Jvm jvm) {
    return jvm.options(agent("opentelemetry-javaagent.jar"))
        .property("otel.instrumentation.methods.include", "com.acme.bank.Ledger[post]")
        .property("otel.traces.exporter", "console")
        .property("otel.metrics.exporter", "none")
        .property("otel.logs.exporter", "none");
  }

  private Jvm withJacoco(Jvm jvm) {
    return jvm.in(folder).options(agent("org.jacoco.agent-runtime.jar"));
  }

  private static String agent(String jar) {
    return "-javaagent:" + Project.file("test-app/host-compatibility/target/dependency/" + jar);
  }
}
