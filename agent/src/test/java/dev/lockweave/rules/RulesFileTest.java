package dev.lockweave.rules;

import static dev.lockweave.rules.SampleRules.mistakes;
import static dev.lockweave.rules.SampleRules.rule;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.expression.Expression;
import dev.lockweave.host.Log;
import dev.lockweave.lock.OnLost;
import dev.lockweave.store.LockType;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RulesFileTest {
  @TempDir Path folder;

  @Test
  void whatIsLeftOutTakesTheDocumentedDefault() {
    Settings settings = RulesFile.parse(SampleRules.withRule());
    Rule rule = settings.rules.get(0);

    assertThat(settings)
        .extracting("prefix", "watchdog", "user", "metrics", "logLevel", "logFile")
        .containsExactly("lockweave", ofSeconds(30), null, null, Log.Level.INFO, null);
    assertThat(settings.keyPrefix(rule)).isEqualTo("lockweave:com.acme.Inventory#reserve");
    assertThat(rule)
        .extracting("origin", "key", "type", "wait", "lease", "onBusy", "warnWait", "warnHold")
        .containsExactly(
            "lock-rules.yaml:3",
            List.of(),
            LockType.EXCLUSIVE,
            ofSeconds(3),
            null,
            OnBusy.THROW,
            ofSeconds(2),
            ofMinutes(1));
    assertThat(rule)
        .extracting("onOutage", "onLost", "release", "mode")
        .containsExactly(
            OnOutage.FAIL, OnLost.ROLLBACK, ReleaseMode.ON_COMPLETION, RuleMode.ENFORCE);
    assertThat(rule("type: dedupe", "window: 5s"))
        .extracting("wait", "onBusy")
        .containsExactly(ZERO, OnBusy.THROW);
    assertThat(rule("type: once", "window: 5s"))
        .extracting("wait", "onBusy")
        .containsExactly(ZERO, OnBusy.SKIP);
  }

  @Test
  void everyFieldOfARuleIsRead() {
    Rule rule =
        rule(
            "name: stock",
            "each: [a, b]",
            "when: a > 0",
            "type: semaphore",
            "permits: 4",
            "wait: forever",
            "lease: 9s",
            "on-busy: {throw: com.acme.Busy}",
            "message: Try later",
            "on-outage: local",
            "on-lost: interrupt",
            "release: on-return",
            "warn-wait: 7s",
            "warn-hold: 8m",
            "mode: off");

    assertThat(rule)
        .extracting("name", "each", "when", "type", "permits", "wait", "lease")
        .containsExactly(
            "stock",
            List.of(Expression.parse("a"), Expression.parse("b")),
            Expression.parse("a > 0"),
            LockType.SEMAPHORE,
            4,
            Rule.FOREVER,
            ofSeconds(9));
    assertThat(rule)
        .extracting(
            "onBusy", "message", "onOutage", "onLost", "release", "warnWait", "warnHold", "mode")
        .containsExactly(
            OnBusy.throwing("com.acme.Busy"),
            "Try later",
            OnOutage.LOCAL,
            OnLost.INTERRUPT,
            ReleaseMode.ON_RETURN,
            ofSeconds(7),
            ofMinutes(8),
            RuleMode.OFF);
    assertThat(rule("lease: 0").lease).isNull();
  }

  @Test
  void everyTopLevelFieldIsReadAndPathsStartAtTheFile() throws IOException {
    String yaml =
        """
        store: local
        prefix: ''
        watchdog: 5s
        user: com.acme.Security.id()
        metrics: 9464
        log: {level: WARN, file: logs/locks.log}
        rules: [{method: a.B#c, name: stock}]
        """;
    Settings settings = RulesFile.read(Files.writeString(folder.resolve("r.yaml"), yaml));

    assertThat(settings.keyPrefix(settings.rules.get(0))).isEqualTo("stock");
    assertThat(settings)
        .extracting("watchdog", "user.text", "metrics", "logLevel", "logFile")
        .containsExactly(
            ofSeconds(5),
            "com.acme.Security.id()",
            InetSocketAddress.createUnresolved("127.0.0.1", 9464),
            Log.Level.WARN,
            folder.resolve("logs/locks.log"));
    assertThat(RulesFile.parse("store: local\nmetrics: '[::1]:80'").metrics)
        .isEqualTo(InetSocketAddress.createUnresolved("::1", 80));
  }

  @ParameterizedTest
  @CsvSource({
    "500ms,500",
    "3s,3000",
    "3 s,3000",
    "3S,3000",
    "1.5s,1500",
    "5m,300000",
    "1h,3600000",
    "1d,86400000",
    "PT3S,3000",
    "0,0"
  })
  void durationsHaveTheirUsualSpellings(String text, long millis) {
    assertThat(rule("wait: " + text).wait.toMillis()).isEqualTo(millis);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{return: null}|null",
        "{return: -1}|-1",
        "{return: ''}|''",
        "'return: a + 1'|a + 1"
      })
  void aBusyCallCanReturnAnyExpression(String written, String expression) {
    assertThat(rule("on-busy: " + written).onBusy)
        .isEqualTo(OnBusy.returning(Expression.parse(expression)));
  }

  @Test
  void defaultsFillGapsAndFitThemselvesToTheType() {
    List<Rule> rules =
        RulesFile.parse(
                """
                store: local
                defaults: {wait: 10s, key: id, window: 1m, permits: 3, mode: observe}
                rules:
                  - {method: a.B#plain}
                  - {method: a.B#own, wait: 1s, each: ids, type: semaphore}
                  - {method: a.B#job, type: once, key: []}
                """)
            .rules;

    assertThat(rules).extracting("wait").containsExactly(ofSeconds(10), ofSeconds(1), ZERO);
    assertThat(rules).extracting("window").containsExactly(ZERO, ZERO, ofMinutes(1));
    assertThat(rules).extracting("permits").containsExactly(1, 3, 1);
    assertThat(rules).extracting(rule -> rule.key.size()).containsExactly(1, 0, 0);
    assertThat(rules).extracting("mode").containsOnly(RuleMode.OBSERVE);
  }

  @Test
  void variablesAreFilledInAfterParsingAndOnlyOnce() {
    String yaml =
        SampleRules.withRule(
            "name: ${NAME}-${java.specification.version}",
            "wait: ${BLANK:-7s}",
            "message: $${NAME} ${UNSET:-}");
    Rule rule =
        RulesFile.parse("r", yaml, null, Map.of("NAME", "a: #${B}", "BLANK", "")).rules.get(0);

    assertThat(rule)
        .extracting("name", "wait", "message")
        .containsExactly("a: #${B}-" + Runtime.version().feature(), ofSeconds(7), "${NAME}");
  }

  @Test
  void rulesAreLookedForInOrder() throws IOException {
    Map<String, String> storeOnly = Map.of("LOCKWEAVE_STORE", "redis://cache:1");
    Map<String, String> both = Map.of("LOCKWEAVE_STORE", "local", "LOCKWEAVE_RULES", "env.yaml");
    assertThat(mistakes(() -> RulesFile.locate(null, Map.of(), folder)).get(0))
        .contains(folder.toString(), "LOCKWEAVE_RULES", "LOCKWEAVE_STORE");
    assertThat(mistakes(() -> RulesFile.locate(null, both, folder)).get(0))
        .contains("There is no file " + folder.resolve("env.yaml"));
    assertThat(RulesFile.locate(null, storeOnly, folder).store.urls)
        .containsExactly("redis://cache:1");

    for (String name : List.of("given", "env", "lock-rules")) {
      Files.writeString(folder.resolve(name + ".yaml"), "store: local\nprefix: " + name);
    }
    assertThat(RulesFile.locate("given.yaml", both, folder).prefix).isEqualTo("given");
    assertThat(RulesFile.locate("", both, folder).prefix).isEqualTo("env");
    assertThat(RulesFile.locate(null, storeOnly, folder).prefix).isEqualTo("lock-rules");
  }
}
