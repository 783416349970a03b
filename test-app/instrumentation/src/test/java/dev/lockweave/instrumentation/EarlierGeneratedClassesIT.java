package dev.lockweave.instrumentation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.DistributedLock;
import dev.lockweave.harness.Jdk;
import dev.lockweave.harness.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What an attach or a reload does about the proxies and hidden classes that exist already. */
@Tag("all")
class EarlierGeneratedClassesIT {
  @RegisterExtension static final TestApps APPS = new TestApps();

  private static final String TASK = "{method: '~HiddenClasses.Task#run', name: task}";
  private static final String DEBIT = "{method: '~Proxies.Account#debit', name: debit}";
  private static final String UNREACHABLE = "of a hidden class that exists already";

  @ParameterizedTest
  @EnumSource(names = {"JAVA_8", "JAVA_25"})
  void anAttachReachesAProxyButIsRefusedForAHiddenClass(Jdk jdk) throws IOException {
    try (var app = APPS.jvm().on(jdk).start()) {
      assertThat(app.ask("Proxies.callKept") + app.ask("HiddenClasses.callKept")).isEqualTo("[][]");

      var refused = Jvm.command("attach", app.pid(), "--rules", APPS.save(TASK, DEBIT)).run();
      assertThat(refused.awaitExit()).isEqualTo(1);
      assertThat(String.join("\n", refused.stderr())).contains("Worker#run", UNREACHABLE);

      Jvm.command("attach", app.pid(), "--rules", APPS.save(DEBIT)).run().awaitSuccess();
      assertThat(app.ask("Proxies.callKept")).isEqualTo("[debit]");
    }
  }

  @Test
  void anAttachIsRefusedForAnAnnotatedMethodOfAHiddenClass() throws IOException {
    try (var app = APPS.jvm().classPath(DistributedLock.class).start()) {
      assertThat(app.ask("HiddenClasses.keepAnnotated")).isEqualTo("[]");

      var refused = Jvm.command("attach", app.pid(), "--rules", APPS.save()).run();
      assertThat(String.join("\n", refused.stderr())).contains("Annotated#call", UNREACHABLE);
    }
  }

  @Test
  void aRuleThatWasOffCanBeEnforcedOnAHiddenClassAlsoAfterADetach() throws IOException {
    var jvm = APPS.jvm().rules(APPS.rules(TASK.replace("}", ", mode: off}")));
    try (var app = jvm.start()) {
      assertThat(app.ask("HiddenClasses.callKept")).isEqualTo("[]");
      Files.writeString(jvm.rulesFile(), APPS.rules(TASK));
      app.awaitErrorLine("Reloaded");
      assertThat(app.ask("HiddenClasses.callKept")).isEqualTo("[task]");

      Jvm.command("detach", app.pid()).run().awaitSuccess();
      assertThat(app.ask("HiddenClasses.callKept")).isEqualTo("[]");
      Jvm.command("attach", app.pid(), "--rules", jvm.rulesFile()).run().awaitSuccess();
      assertThat(app.ask("HiddenClasses.callKept")).isEqualTo("[task]");
    }
  }
}
