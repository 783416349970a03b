package dev.lockweave.instrumentation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jdk;
import dev.lockweave.harness.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What an attach or a reload does about the lambdas and method references that exist already. */
class EarlierLambdasIT {
  @RegisterExtension static final TestApps APPS = new TestApps();

  private static final String TASK = "{method: '~EarlierLambdas.Task#run', name: task}";
  private static final String QUERY = "{method: '~EarlierLambdas.Query#get', name: query}";

  @Test
  void anAttachReachesALambdaButIsRefusedForAMethodReference() throws IOException {
    try (var app = APPS.jvm().start()) {
      assertThat(callBoth(app)).isEqualTo("[][]");

      var refused = Jvm.command("attach", app.pid(), "--rules", APPS.save(TASK, QUERY)).run();
      assertThat(refused.awaitExit()).isEqualTo(1);
      assertThat(String.join("\n", refused.stderr()))
          .contains("EarlierLambdas#callNewReference()/lambda1", "has already evaluated it");
      assertThat(callBoth(app)).isEqualTo("[][]");

      Jvm.command("attach", app.pid(), "--rules", APPS.save(TASK)).run().awaitSuccess();
      assertThat(callBoth(app)).isEqualTo("[task][]");
    }
  }

  @Tag("all")
  @ParameterizedTest
  @EnumSource
  void aSecondAttachIsRefusedOnlyIfTheReferenceWasEvaluatedInBetween(Jdk jdk) throws IOException {
    var rules = APPS.save(QUERY);
    try (var app = APPS.jvm().on(jdk).agent(rules).start()) {
      assertThat(app.ask("EarlierLambdas.callReference")).isEqualTo("[query]");
      Jvm.command("detach", app.pid()).run().awaitSuccess();
      assertThat(app.ask("EarlierLambdas.callReference")).isEqualTo("[]");
      Jvm.command("attach", app.pid(), "--rules", rules).run().awaitSuccess();
      assertThat(app.ask("EarlierLambdas.callReference")).isEqualTo("[query]");

      Jvm.command("detach", app.pid()).run().awaitSuccess();
      assertThat(app.ask("EarlierLambdas.callNewReference")).isEqualTo("[]");
      var refused = Jvm.command("attach", app.pid(), "--rules", rules).run();
      assertThat(refused.stderr()).anyMatch(line -> line.contains("has already evaluated it"));
    }
  }

  @Test
  void aRuleThatWasOffFromTheStartCanBeEnforcedOnAnEarlierReference() throws IOException {
    var jvm = APPS.jvm().rules(APPS.rules(QUERY.replace("}", ", mode: off}")));
    try (var app = jvm.start()) {
      assertThat(app.ask("EarlierLambdas.callReference")).isEqualTo("[]");
      Files.writeString(jvm.rulesFile(), APPS.rules(QUERY));
      app.awaitErrorLine("Reloaded");
      assertThat(app.ask("EarlierLambdas.callReference")).isEqualTo("[query]");
    }
  }

  @Test
  void aReloadIsRefusedEachTimeForAReferenceThatItCannotReach() throws IOException {
    var jvm = APPS.jvm().rules(APPS.rules());
    try (var app = jvm.start()) {
      assertThat(callBoth(app)).isEqualTo("[][]");
      for (String rules : List.of(APPS.rules(QUERY), APPS.rules(TASK, QUERY))) {
        Files.writeString(jvm.rulesFile(), rules);
        app.awaitErrorLine("has already evaluated it");
        assertThat(callBoth(app)).isEqualTo("[][]");
      }
    }
  }

  @Test
  void aReferenceThatIsEvaluatedAfterAReloadIsLockedAndItsRuleCanComeAndGo() throws IOException {
    var jvm = APPS.jvm().rules(APPS.rules());
    try (var app = jvm.start()) {
      assertThat(app.ask("EarlierLambdas.callLambda")).isEqualTo("[]");
      for (int round = 0; round < 2; round++) {
        Files.writeString(jvm.rulesFile(), APPS.rules(TASK, QUERY));
        app.awaitErrorLine("Added rule 'query'");
        assertThat(callBoth(app)).isEqualTo("[task][query]");
        Files.writeString(jvm.rulesFile(), APPS.rules());
        app.awaitErrorLine("Removed rule 'query'");
        assertThat(callBoth(app)).isEqualTo("[][]");
      }
    }
  }

  @Test
  void aReloadIsRefusedWhileTheMethodThatMakesAReferenceIsRunning() throws IOException {
    var jvm = APPS.jvm().rules(APPS.rules());
    try (var app = jvm.start()) {
      app.ask("RunningCalls.begin");
      Files.writeString(
          jvm.rulesFile(), APPS.rules("{method: '~RunningCalls#waitUntilEnded/lambda1'}"));
      app.awaitErrorLine("the method that evaluates it is running");
    }
  }

  private static String callBoth(Child app) {
    return app.ask("EarlierLambdas.callLambda") + app.ask("EarlierLambdas.callReference");
  }
}
