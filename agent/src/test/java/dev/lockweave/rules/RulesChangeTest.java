package dev.lockweave.rules;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.host.Log;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RulesChangeTest {
  private static final String STOCK = "{method: a.B#c, name: stock, key: sku}";

  @Test
  void aRuleThatOnlyMovedIsNeitherAddedNorRemoved() {
    RulesChange change =
        change(with(STOCK + ", {method: a.B#gone}"), with("{method: a.C#fresh},\n" + STOCK));

    assertThat(change.added).extracting("name").containsExactly("a.C#fresh");
    assertThat(change.removed).extracting("name").containsExactly("a.B#gone");
    assertThat(change.refusals).isEmpty();
    assertThat(change.needRestart).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {method: a.B#c, name: stock, key: id}                       | true
          {method: a.B#c, name: stocks, key: sku}                     | true
          {method: a.B#c, name: stock, each: sku}                     | true
          {method: a.B#c, name: stock, key: sku, type: fair}          | true
          {method: 'a.*#c(int)', name: other}                         | true
          {method: a.Interface#c, name: stock, key: id}               | true
          {method: a.B#c, name: stock, key: sku, wait: 9s, when: ok}  | false
          {method: [a.B.c, a.B#d], name: stock, key: sku}             | false
          {method: a.B#c, name: stock, key: sku, mode: observe}       | false
          {method: a.B#c, name: stock, key: '#sku'}                   | false
          {method: a.B#d, name: other}                                | false
          """)
  void anEnforcedLockCannotBeKeyedDifferently(String saved, boolean refused) {
    assertThat(change(with(STOCK), with(saved)).refusals)
        .hasSize(refused ? 1 : 0)
        .allMatch(text -> text.contains("'stock'") && text.contains("beside the old one"));
  }

  @Test
  void theSafeWayIsAcceptedAndAnotherRuleOnTheMethodIsNoSubstituteForIt() {
    String fresh = "{method: a.B#c, name: stock2, key: id}";
    String audit = ", {method: a.B#c, name: audit}";
    Settings both = with(STOCK + ", " + fresh);

    assertThat(change(with(STOCK), both).refusals).isEmpty();
    assertThat(change(both, with(fresh)).refusals).isEmpty();
    assertThat(change(with(STOCK + audit), with(fresh + audit)).refusals).hasSize(1);
  }

  @Test
  void anObservedRuleMayChangeFreely() {
    assertThat(change(with("{method: a.B#c, mode: observe}"), with(STOCK)).refusals).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"key: user.id,1", "'type: dedupe, window: 1s',1", "key: order.user,0"})
  void anotherUserChangesTheKeysThatSeeIt(String fields, int refusals) {
    String rule = "{method: a.B#c, " + fields + "}";

    assertThat(change(with(rule, "user: a.S.id()"), with(rule, "user: a.S.name()")).refusals)
        .hasSize(refusals);
  }

  @Test
  void anAnnotationsLockCannotBeKeyedDifferentlyEither() {
    Settings running = with("");
    running.rulesForAnnotation(
        "dev.lockweave.DistributedLock", Map.of("name", "stock"), "a.B", "c");
    RulesChange harmless = change(running, with("", "defaults: {wait: 1s}"));

    assertThat(harmless.refusals).isEmpty();
    assertThat(change(harmless.settings, with("", "defaults: {key: id}")).refusals).hasSize(1);
    assertThat(change(running, with(STOCK)).refusals).hasSize(1);
  }

  @Test
  void settingsThatNeedARestartAreNamedAndKeepTheirValues() {
    Settings running = RulesFile.parse("store: jdbc:mysql:dba");
    RulesChange change =
        change(
            running,
            with(STOCK, "prefix: p", "watchdog: 1s", "metrics: 1", "log: {level: debug, file: f}"));

    assertThat(change.needRestart)
        .containsExactly("store", "prefix", "watchdog", "metrics", "log.file");
    assertThat(change.settings)
        .extracting("store", "prefix", "watchdog", "metrics", "logFile", "logLevel")
        .containsExactly(running.store, "lockweave", running.watchdog, null, null, Log.Level.DEBUG);
    assertThat(change(running, with("{method: a.B#c, type: fair}")).refusals)
        .singleElement()
        .asString()
        .contains("cannot keep a fair lock");
  }

  @Test
  void splittingAWildcardIsRefusedOnlyIfAPartGetsAnotherKey() {
    Settings running = with("{method: 'a.B#*', name: all, key: id}");
    String first = "{method: a.B#c, name: all, key: id}, ";

    assertThat(change(running, with(first + "{method: a.B#d, name: all, key: id}")).refusals)
        .isEmpty();
    assertThat(change(running, with(first + "{method: a.B#c, name: extra}")).refusals).isEmpty();
    RulesChange rekeyed = change(running, with(first + "{method: a.B#d, name: other, key: id}"));
    assertThat(rekeyed.refusals).hasSize(1);
    assertThat(rekeyed.settings.rules).isEqualTo(running.rules);
  }

  @Test
  void rulesThatMatchTheSameMethodAreComparedHoweverTheyAreWritten() {
    MatchFinder finder =
        (settings, classes) ->
            settings.rules.stream()
                .collect(
                    toMap(
                        rule -> rule,
                        rule ->
                            Map.of(
                                "a.PayImpl#pay",
                                List.of(
                                    rule.methods.get(0).className.equals("a.Pay")
                                        ? "id"
                                        : "paymentId"))));

    assertThat(
            new RulesChange(with("{method: a.Pay#pay}"), with("{method: a.PayImpl#pay}"), finder)
                .refusals)
        .hasSize(1);
    Settings named = with("{method: a.Pay#pay, name: pay, key: id}");
    for (String key : List.of("paymentId", "'args[0]'")) {
      assertThat(
              new RulesChange(
                      named, with("{method: a.PayImpl#pay, name: pay, key: " + key + "}"), finder)
                  .refusals)
          .isEmpty();
    }
  }

  @Test
  void harmfulRulesGoAndTheOrderStaysWhenAnotherRuleIsRefused() {
    String first = "{method: a.B#first}, ";
    String harmful = "{method: 'a.*#*', name: harmful}, ";
    RulesChange change =
        change(
            with(first + harmful + STOCK + ", {method: a.B#last}"),
            with(first + STOCK.replace("sku", "id") + ", {method: a.B#last, wait: 1s}"));

    assertThat(change.refusals).hasSize(1);
    assertThat(change.settings.rules)
        .isEqualTo(with(first + STOCK + ", {method: a.B#last, wait: 1s}").rules);
  }

  @Test
  void aRuleThatARefusedOneWasToReplaceStays() {
    Settings running = with(STOCK + ", {method: a.B#d, name: other}");

    assertThat(
            change(running, with("{method: [a.B#c, a.B#d], name: stock, key: id}")).settings.rules)
        .isEqualTo(running.rules);
  }

  @Test
  void aRefusedUserAlsoHoldsBackTheNewRulesThatUseIt() {
    Settings running = with("{method: a.B#c, key: user}", "user: a.S.id()");
    RulesChange change =
        change(
            running,
            with(
                "{method: a.B#c, key: user}, {method: a.B#d, key: user}, {method: a.B#e}",
                "user: a.S.name()"));

    assertThat(change.settings.user).isEqualTo(running.user);
    assertThat(change.settings.rules).extracting("name").containsExactly("a.B#c", "a.B#e");
    assertThat(change.refusals).hasSize(2);
  }

  @Test
  void annotationsKeepTheirKeysWhileTheRestOfAFileApplies() {
    Settings running = with("{annotation: a.Own, name: own}");
    List<Rule> before = annotationRules(running);
    RulesChange change =
        change(
            running,
            with("{annotation: a.Own, name: renamed}, {method: a.B#e}", "defaults: {key: id}"));

    assertThat(annotationRules(change.settings)).isEqualTo(before);
    assertThat(change.added).extracting("name").containsExactly("a.B#e");
  }

  private static List<Rule> annotationRules(Settings settings) {
    return List.of(
        settings.rulesForAnnotation("dev.lockweave.DistributedLock", Map.of(), "a.B", "c").get(0),
        settings.rulesForAnnotation("a.Own", Map.of(), "a.B", "d").get(0));
  }

  private static RulesChange change(Settings running, Settings saved) {
    return new RulesChange(running, saved, SampleRules.NO_CLASSES);
  }

  private static Settings with(String rules, String... top) {
    return RulesFile.parse("store: local\nrules: [" + rules + "]\n" + String.join("\n", top));
  }
}
