package dev.lockweave.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.expression.Expression;
import dev.lockweave.expression.Template;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdoptionTest {
  private static final Map<String, Object> ATTRIBUTES =
      Map.of(
          "keys",
          List.of("#a", "#b"),
          "time",
          2L,
          "never",
          -1,
          "unit",
          "MINUTES",
          "none",
          "",
          "text",
          "${not.a.variable}",
          "bean",
          "@users.id");

  private static String file(String... fields) {
    return "store: local\nrules:\n  - annotation: com.acme.Locks.Guarded\n    "
        + String.join("\n    ", fields)
        + "\n";
  }

  private static List<Rule> rules(Settings settings) {
    return settings.rulesForAnnotation(
        "com.acme.Locks$Guarded", ATTRIBUTES, "com.acme.Orders", "pay");
  }

  private static RulesChange change(Settings running, Settings saved) {
    return new RulesChange(running, saved, SampleRules.NO_CLASSES);
  }

  private static Rule rule(String... fields) {
    return rules(RulesFile.parse(file(fields))).get(0);
  }

  @Test
  void fieldsAreFilledFromTheAttributes() {
    Rule rule =
        rule(
            "replaces: com.acme.Aspect#around",
            "key: '{keys}'",
            "wait: '{duration(time, unit)}'",
            "lease: '{duration(never, unit)}'",
            "message: '{methodName}: {text}'");

    assertThat(rule.name).isEqualTo("com.acme.Orders#pay");
    assertThat(rule.key).extracting(part -> part.text).containsExactly("#a", "#b");
    assertThat(rule.wait).isEqualTo(Duration.ofMinutes(2));
    assertThat(rule.lease).isNull();
    assertThat(rule.message).isEqualTo("pay: ${not.a.variable}");
    assertThat(rule.replaces).isEqualTo(MethodPattern.parse("com.acme.Aspect#around"));
  }

  @Test
  void theLongestWaitIsForever() {
    assertThat(rule("wait: '{duration(Long.MAX_VALUE, unit)}'").wait).isEqualTo(Rule.FOREVER);
  }

  @Test
  void aFieldThatTakesAMapIsATemplateAsOneText() {
    assertThat(rule("on-busy: 'return: {time}'").onBusy)
        .isEqualTo(rule("on-busy: {return: 2}").onBusy);
  }

  @Test
  void aReloadMayNotChangeTheUserOfAnExactKey() {
    String rules = file("exact-key: lock@{user}");
    Settings running = RulesFile.parse("user: a.B.id()\n" + rules);
    rules(running);
    assertThat(change(running, RulesFile.parse("user: a.B.name()\n" + rules)).refusals).hasSize(1);
  }

  @Test
  void aTemplateCanMakeAScriptAndAScriptIsNoTemplate() {
    assertThat(rule("key: 'mvel: n = {time}; n * a'").key)
        .containsExactly(Expression.parseScript("n = 2; n * a"));
    assertThat(rule("key: {mvel: 'if (a) {time} else {1}'}").key)
        .containsExactly(Expression.parseScript("if (a) {time} else {1}"));
  }

  @Test
  void aFieldThatComesOutBlankIsLeftOut() {
    Rule rule = rule("type: dedupe", "window: '{time}s'", "key: '{none}'", "message: '{none}'");

    assertThat(rule.digestsArguments()).isTrue();
    assertThat(rule.message).isNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          wait: soon => :4: 'wait' is wrong
          wait: '{time' => A { is not closed
          wait: '{time +}' => expected a value
          wait: '{seconds(time)}' => there is no function
          message: {text} => Quote it
          replace: a.B#c => Did you mean 'replaces'?
          replaces: around => is not a method
          exact-key: '' => is empty
          type: dedupe => needs a 'window'
          """)
  void aMistakeThatShowsWithoutAMethodIsFoundInTheFile(String field, String mistake) {
    assertThat(SampleRules.onlyMistake(file(field))).contains(mistake);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          wait: '{tiem}s' => Did you mean 'time'?
          wait: '{time}' => needs a unit
          exact-key: '{spel(bean)}' => Spring beans
          exact-key: '{spel(keys)}' => needs a separator
          name: '{spel(keys[0])}' => only during a call
          """)
  void anyOtherNamesTheMethodAndTheRule(String field, String mistake) {
    assertThat(SampleRules.mistakes(() -> rule(field)))
        .singleElement()
        .asString()
        .contains("Guarded on com.acme.Orders#pay", ":3", mistake);
  }

  @Test
  void aMethodThatIsTurnedOffIsNotRefused() {
    assertThat(
            rule("exact-key: '{spel(bean)}'", "mode: \"{bean.startsWith('@') ? 'off' : ''}\"").mode)
        .isEqualTo(RuleMode.OFF);
  }

  @Test
  void spelThatCannotBeReproducedLeavesTheMethodToTheReplacedAspect() {
    Rule rule = rule("exact-key: '{spel(bean)}'", "replaces: com.acme.Aspect#around");

    assertThat(rule.mode).isEqualTo(RuleMode.OFF);
    assertThat(rule.leftToAspect).contains("@users.id", "Spring beans");
    assertThat(SampleRules.mistakes(() -> rule("exact-key: '{tiem}'", "replaces: a.B#c")))
        .hasSize(1);
  }

  @Test
  void annotatedGivesTheMarkedArgumentsOrAPropertyOfEach() {
    List<?> parameters =
        List.of(
            Map.of("com.acme.Key", Map.of("path", "")),
            Map.of("com.acme.OtherKey", Map.of()),
            Map.of("com.acme.Key", Map.of("path", "user.id")));
    String key =
        "exact-key: \"{join(':', annotated('Key'))}/{join(':', annotated('com.acme.Key', 'path'))}\"";

    List<Rule> rules =
        RulesFile.parse(file(key))
            .rulesForAnnotation(
                "com.acme.Locks$Guarded",
                Map.of(Template.PARAMETER_ANNOTATIONS, parameters),
                "a.B",
                "c");

    assertThat(rules.get(0).key.get(0).text)
        .isEqualTo("<spel #p0>:<spel #p2>/<spel #p0>:<spel #p2.user.id>");
  }

  @Test
  void twoAdoptionsOfOneAnnotationBothApplyUnlessTheirTypesClash() {
    String second = "  - {annotation: com.acme.Locks$Guarded, type: dedupe, window: 1s";

    assertThat(rules(RulesFile.parse(file("wait: 0") + second + ", name: repeat}"))).hasSize(2);
    assertThat(SampleRules.mistakes(() -> rules(RulesFile.parse(file("wait: 0") + second + "}"))))
        .singleElement()
        .asString()
        .contains("another 'name'");
  }

  @Test
  void aReloadMayChangeAWaitButNotAnEnforcedKey() {
    Settings running = RulesFile.parse(file("exact-key: a:{spel(keys[0])}"));
    assertThat(running.unusedAdoptions()).hasSize(1);
    rules(running);

    assertThat(running.unusedAdoptions()).isEmpty();
    assertThat(
            change(running, RulesFile.parse(file("exact-key: a:{spel(keys[0])}", "wait: 0")))
                .refusals)
        .isEmpty();
    assertThat(change(running, RulesFile.parse(file("exact-key: a:{spel(keys[1])}"))).refusals)
        .singleElement()
        .asString()
        .contains("keyed differently");
  }
}
