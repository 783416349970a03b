package dev.lockweave.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Short ways to write a rules file. */
final class SampleRules {
  /** A node that has none of the classes that rules name. */
  static final MatchFinder NO_CLASSES = (settings, classes) -> Map.of();

  private SampleRules() {}

  /** A file whose one rule starts on line 3; each line given is a field of it, from line 4 on. */
  static String withRule(String... fields) {
    return "store: local\nrules:\n  - method: com.acme.Inventory#reserve\n    "
        + String.join("\n    ", fields)
        + "\n";
  }

  static Rule rule(String... fields) {
    return RulesFile.parse(withRule(fields)).rules.get(0);
  }

  static List<String> mistakes(String yaml) {
    return mistakes(() -> RulesFile.parse(yaml));
  }

  static List<String> mistakes(ThrowingCallable reading) {
    RulesException refusal = catchThrowableOfType(RulesException.class, reading);
    assertThat(refusal).as("a refusal").isNotNull();
    assertThat(refusal.getStackTrace()).isEmpty();
    return refusal.mistakes();
  }

  static String onlyMistake(String yaml) {
    List<String> mistakes = mistakes(yaml);
    assertThat(mistakes).hasSize(1);
    return mistakes.get(0);
  }
}
