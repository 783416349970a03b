package dev.lockweave.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.host.Log;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RulesChangeTest {
  private static final String STOCK = "{method: a.B#c, name: stock, key: sku}";

  @Test
  void aRuleThatOnlyMovedIsNeitherAddedNorRemoved() {
    RulesChange change =
        new RulesChange(
            with(STOCK + ", {method: a.B#gone}"), with("{method: a.C#fresh},\n" + STOCK));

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
    assertThat(new RulesChange(with(STOCK), with(saved)).refusals)
        .hasSize(refused ? 1 : 0)
        .allMatch(text -> text.contains("'stock'") && text.contains("beside the old one"));
  }

  @Test
  void theSafeWayIsAcceptedAndAnotherRuleOnTheMethodIsNoSubstituteForIt() {
    String fresh = "{method: a.B#c, name: stock2, key: id}";
    String audit = ", {method: a.B#c, name: audit}";
    Settings both = with(STOCK + ", " + fresh);

    assertThat(new RulesChange(with(STOCK), both).refusals).isEmpty();
    assertThat(new RulesChange(both, with(fresh)).refusals).isEmpty();
    assertThat(new RulesChange(with(STOCK + audit), with(fresh + audit)).refusals).hasSize(1);
  }

  @Test
  void anObservedRuleMayChangeFreely() {
    assertThat(new RulesChange(with("{method: a.B#c, mode: observe}"), with(STOCK)).refusals)
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"key: user.id,1", "'type: dedupe, window: 1s',1", "key: order.user,0"})
  void anotherUserChangesTheKeysThatSeeIt(String fields, int refusals) {
    String rule = "{method: a.B#c, " + fields + "}";

    assertThat(
            new RulesChange(with(rule, "user: a.S.id()"), with(rule, "user: a.S.name()")).refusals)
        .hasSize(refusals);
  }

  @Test
  void anAnnotationsLockCannotBeKeyedDifferentlyEither() {
    Settings running = with("");
    running.rulesForAnnotation(
        "dev.lockweave.DistributedLock", Map.of("name", "stock"), "a.B", "c");
    RulesChange harmless = new RulesChange(running, with("", "defaults: {wait: 1s}"));

    assertThat(harmless.refusals).isEmpty();
    assertThat(new RulesChange(harmless.settings, with("", "defaults: {key: id}")).refusals)
        .hasSize(1);
    assertThat(new RulesChange(running, with(STOCK)).refusals).hasSize(1);
  }

  @Test
  void settingsThatNeedARestartAreNamedAndKeepTheirValues() {
    Settings running = RulesFile.parse("store: jdbc:mysql:dba");
    RulesChange change =
        new RulesChange(
            running,
            with(STOCK, "prefix: p", "watchdog: 1s", "metrics: 1", "log: {level: debug, file: f}"));

    assertThat(change.needRestart)
        .containsExactly("store", "prefix", "watchdog", "metrics", "log.file");
    assertThat(change.settings)
        .extracting("store", "prefix", "watchdog", "metrics", "logFile", "logLevel")
        .containsExactly(running.store, "lockweave", running.watchdog, null, null, Log.Level.DEBUG);
    assertThat(new RulesChange(running, with("{method: a.B#c, type: fair}")).refusals)
        .singleElement()
        .asString()
        .contains("cannot keep a fair lock");
  }

  private static Settings with(String rules, String... top) {
    return RulesFile.parse("store: local\nrules: [" + rules + "]\n" + String.join("\n", top));
  }
}
