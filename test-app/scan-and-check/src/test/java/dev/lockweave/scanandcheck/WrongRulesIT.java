package dev.lockweave.scanandcheck;

import static org.assertj.core.api.Assertions.assertThat;

import com.acme.billing.Main;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jvm;
import org.junit.jupiter.api.Test;

class WrongRulesIT {
  private static final String WRONG_ADOPTION =
      """
      store: local
      rules:
        - annotation: com.acme.billing.HomeMade.RedisLock
          wait: '{name}'
          mode:\s\
      """;

  @Test
  void aWrongFileStopsTheJvmBeforeMainWithOneLineForEachMistake() {
    String rules =
        """
        store: redis://:open-sesame@127.0.0.1:port
        rules:
          - method: com.acme.billing.Billing#remind
            key: #email
            wiat: 3s
        """;
    Child node = Jvm.main(Main.class).rules(rules).run();

    assertThat(node.awaitExit()).isEqualTo(2);
    assertThat(node.stdout()).isEmpty();
    assertThat(node.stderr())
        .noneMatch(line -> line.contains("open-sesame") || line.startsWith("\tat "))
        .filteredOn(line -> line.contains("lock-rules.yaml:"))
        .satisfiesExactly(
            line -> assertThat(line).contains(":1: ", "redis://host:port"),
            line -> assertThat(line).contains(":4: ", "Put the value in quotes"),
            line -> assertThat(line).contains(":5: ", "Did you mean 'wait'?"));
  }

  @Test
  void aRuleThatIsWrongForAMethodStopsItsClassOnlyWhenEnforced() {
    Child observed =
        Jvm.main(Main.class).inheritClassPath().rules(WRONG_ADOPTION + "observe").run();
    Child enforced =
        Jvm.main(Main.class).inheritClassPath().rules(WRONG_ADOPTION + "enforce").run();

    assertThat(observed.awaitSuccess().stdout()).containsExactly("moved");
    assertThat(observed.stderr().toString()).contains("'move:' is not a duration");
    assertThat(enforced.stdout()).isEmpty();
    assertThat(enforced.stderr().toString()).contains("'move:' is not a duration");
  }
}
