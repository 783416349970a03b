package dev.lockweave.rules;

import static dev.lockweave.rules.SampleRules.mistakes;
import static dev.lockweave.rules.SampleRules.rule;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.lockweave.DistributedLock;
import dev.lockweave.PreventRepeat;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AnnotationRulesTest {
  private Settings settings = RulesFile.parse("store: local");

  @Test
  void aScriptInAnAnnotationIsTheSameAsOneInAFile() {
    assertThat(
            on(
                "reserve",
                DistributedLock.class,
                Map.of("key", "mvel: b = a; b", "onBusy", "return: mvel: [1: 2]")))
        .containsExactly(rule("key: {mvel: b = a; b}", "on-busy: {return: {mvel: '[1: 2]'}}"));
  }

  @Test
  void anAnnotationMeansWhatTheSameFieldsMeanInAFile() {
    Map<String, Object> attributes =
        Map.of(
            "name",
            "stock",
            "key",
            new String[] {"a", "b"},
            "type",
            "semaphore",
            "permits",
            2,
            "waitTime",
            "1s",
            "leaseTime",
            "9s",
            "onBusy",
            "return: a > 0 ? 1 : 2");

    assertThat(on("reserve", DistributedLock.class, attributes))
        .containsExactly(
            rule(
                "name: stock",
                "key: [a, b]",
                "type: semaphore",
                "permits: 2",
                "wait: 1s",
                "lease: 9s",
                "on-busy: {return: 'a > 0 ? 1 : 2'}"));
    assertThat(on("reserve", PreventRepeat.class, Map.of()))
        .containsExactly(rule("type: dedupe", "window: 5s"));
    assertThat(on("reserve", Deprecated.class, Map.of())).isEmpty();
  }

  @Test
  void theApiHasAnAttributeForEveryFieldAndEachMayBeLeftEmpty() {
    Map<String, Object> empty = new HashMap<>();
    for (Method attribute : DistributedLock.class.getDeclaredMethods()) {
      empty.put(attribute.getName(), attribute.getDefaultValue());
    }

    assertThat(on("reserve", DistributedLock.class, empty)).containsExactly(rule());
    assertThat(empty.keySet())
        .map(name -> Keywords.normalize(name.replace("Time", "")))
        .containsExactlyInAnyOrder(
            "name",
            "key",
            "each",
            "when",
            "type",
            "permits",
            "window",
            "wait",
            "lease",
            "onbusy",
            "message",
            "onoutage",
            "onlost",
            "release",
            "warnwait",
            "warnhold",
            "mode");
    assertThat(Arrays.stream(PreventRepeat.class.getDeclaredMethods()).map(Method::getName))
        .isSubsetOf(empty.keySet());
  }

  @Test
  void defaultsApplyButAWaitMeantForLocksDoesNotLetARepeatIn() {
    settings = RulesFile.parse("store: local\ndefaults: {wait: 9s, window: 1m, mode: observe}");

    assertThat(on("a", DistributedLock.class, Map.of()).get(0))
        .extracting("wait", "mode")
        .containsExactly(Duration.ofSeconds(9), RuleMode.OBSERVE);
    assertThat(on("b", PreventRepeat.class, Map.of()).get(0))
        .extracting("wait", "window")
        .containsExactly(Duration.ZERO, Duration.ofMinutes(1));
  }

  @Test
  void aRepeatedAnnotationGivesItsRulesInOrder() {
    Map<String, Object> both = Map.of("value", List.of(Map.of("name", "b"), Map.of("name", "a")));

    assertThat(on("move", DistributedLock.List.class, both))
        .extracting("name")
        .containsExactly("b", "a");
  }

  @Test
  void mistakesNameTheAnnotatedMethod() {
    Map<String, Object> wrong = Map.of("waitTime", "3", "type", "semaphore");

    assertThat(mistakes(() -> on("reserve", DistributedLock.class, wrong)))
        .hasSize(2)
        .allMatch(text -> text.startsWith("@DistributedLock on com.acme.Inventory#reserve: "));
  }

  @Test
  void anAnnotationMustAgreeOnItsLocksTypeUnlessARuleReplacesIt() {
    settings = RulesFile.parse(SampleRules.withRule("name: stock", "type: fair"));
    Map<String, Object> stock = Map.of("name", "stock");
    on("get", DistributedLock.class, Map.of("name", "cache", "type", "read"));

    assertThat(on("reserve", DistributedLock.class, stock)).hasSize(1);
    assertThat(mistakes(() -> on("restock", DistributedLock.class, stock)).get(0))
        .contains("exclusive here but fair at lock-rules.yaml:3");
    assertThat(mistakes(() -> on("put", PreventRepeat.class, Map.of("name", "cache"))).get(0))
        .contains("dedupe here but read at @DistributedLock on com.acme.Inventory#get");
  }

  @Test
  void aWrongAnnotationThatOnlyObservesNeedNotStopItsClass() {
    Map<String, Object> observed = Map.of("waitTime", "3", "mode", "observe");
    Map<String, Object> mixed = Map.of("value", List.of(observed, Map.of("name", "enforced")));
    assertThat(isEnforced(DistributedLock.class, observed)).isFalse();
    assertThat(isEnforced(DistributedLock.class, Map.of("waitTime", "3"))).isTrue();
    assertThat(isEnforced(DistributedLock.List.class, mixed)).isTrue();

    settings =
        RulesFile.parse(
            "store: local\n"
                + "rules: [{annotation: java.lang.Deprecated, wait: '{since}', mode: observe}]");
    assertThat(isEnforced(Deprecated.class, Map.of("since", "3"))).isFalse();
  }

  private boolean isEnforced(Class<?> annotation, Map<String, Object> attributes) {
    return catchThrowableOfType(RulesException.class, () -> on("reserve", annotation, attributes))
        .isEnforced();
  }

  private List<Rule> on(String method, Class<?> annotation, Map<String, Object> attributes) {
    return settings.rulesForAnnotation(
        annotation.getName(), attributes, "com.acme.Inventory", method);
  }
}
