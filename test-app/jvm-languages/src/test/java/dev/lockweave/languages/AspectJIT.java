package dev.lockweave.languages;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Project;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Spring's {@code @Async} and {@code @Transactional} aspects and one of the application's, woven by
 * AspectJ.
 */
@Tag("all")
class AspectJIT {
  @RegisterExtension static final Programs PROGRAMS = new Programs();

  private static final String MAIN = "com.acme.advised.Reports";
  private static final String RULES =
      """
      method: ~.Reports#mail, name: mail, key: id, wait: forever
      method: ['~.Reports#*uild'], name: build, key: [this.region, id], wait: 0
      method: ['~.Reports#timedStatic', '~.Reports#save', '~.Reports#book'], name: plain, key: id
      """;

  @Test
  void aBodyThatWasMovedAtCompileTimeIsLocked() {
    Jvm jvm = PROGRAMS.jvm(MAIN, Compilers.aspectj("advised", true));

    assertThat(jvm.run().awaitSuccess().stdout()).last().isIn("atOnce 2", "atOnce 3");
    assertLocked(withAgent(jvm));
  }

  @Test
  void aBodyThatIsMovedAtLoadTimeIsLockedWhicheverAgentComesFirst() {
    Path[] classPath = Compilers.aspectj("advised", false);

    assertLocked(withAgent(withWeaver(PROGRAMS.jvm(MAIN, classPath))));
    assertLocked(withWeaver(withAgent(PROGRAMS.jvm(MAIN, classPath))));
  }

  private static Jvm withAgent(Jvm jvm) {
    return jvm.rules(PROGRAMS.rules("com.acme.advised", RULES));
  }

  private static Jvm withWeaver(Jvm jvm) {
    Path configuration = Project.file("test-app/jvm-languages/src/test/aspectj/aop.xml");
    return jvm.options("-javaagent:" + Project.locationOf(org.aspectj.weaver.loadtime.Agent.class))
        .property("org.aspectj.weaver.loadtime.configuration", configuration.toUri());
  }

  private static void assertLocked(Jvm jvm) {
    var app = jvm.run().awaitSuccess();

    assertThat(app.stdout())
        .as("%s", app)
        .containsExactly(
            "future [build:eu:a]",
            "twoAspects [build:eu:a]",
            "static [plain:a]",
            "advisedCall [plain:a][plain:a]",
            "begin [plain:a]",
            "transactionBody [plain:a]",
            "commit [plain:a]",
            "atOnce 1");
  }
}
