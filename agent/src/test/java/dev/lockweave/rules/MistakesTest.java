package dev.lockweave.rules;

import static dev.lockweave.rules.SampleRules.mistakes;
import static dev.lockweave.rules.SampleRules.onlyMistake;
import static dev.lockweave.rules.SampleRules.withRule;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MistakesTest {
  @Test
  void allMistakesAreReportedTogetherInTheOrderOfTheFile() {
    String yaml =
        """
        rules:
          - method: com.acme.Inventory#reserve
            wiat: 3s
            type: exclusiv
          - method: com.acme.Inventory#restock
            lease: 30
        store: local
        prefx: shop
        """;

    assertThat(mistakes(yaml))
        .containsExactly(
            "lock-rules.yaml:3: Unknown field 'wiat'. Did you mean 'wait'?",
            "lock-rules.yaml:4: 'type' is 'exclusiv', not one of exclusive, fair, read, write,"
                + " semaphore, dedupe, once. Did you mean 'exclusive'?",
            "lock-rules.yaml:6: 'lease' is wrong. 30 needs a unit: write 30ms or 30s.",
            "lock-rules.yaml:8: Unknown field 'prefx'. Did you mean 'prefix'?");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          key: #id                       | 4 | Put the value in quotes
          key: a + #id                   | 4 | Put the value in quotes
          key:;  - a;  - #id             | 6 | Put the value in quotes
          key: [#a, #b]                  | 4 | Put the value in quotes
          on-busy:;  return: #id         | 5 | Put the value in quotes
          when: !urgent                  | 4 | YAML reads as a tag
          when: ! urgent                 | 4 | YAML reads as a tag
          key:                           | 4 | 'key' has no value
          key: ''                        | 4 | 'key' is empty
          key: (a                        | 4 | 'key' is wrong
          each: []                       | 4 | 'each' is empty
          name: ' '                      | 4 | 'name' is empty
          name: “stock”                  | 4 | curly quotes
          name: [a]                      | 4 | takes one value, not a list
          name: >;  stock                | 4 | line break
          key: a;each: b                 | 5 | Give one or the other
          onBusy: skip;on_busy: throw    | 5 | repeated; it is also on line 4
          on-busy: skp                   | 4 | Did you mean 'skip'?
          on-busy: {retrun: 1}           | 4 | Did you mean 'return'?
          on-busy: {throw: a b}          | 4 | not the name of an exception class
          wait: -1s                      | 4 | not a duration
          wait: 0.1ms                    | 4 | whole number of milliseconds
          wait: 999999999999999d         | 4 | between 0 and 100 years
          lease: 1ms                     | 4 | at least 10ms
          type: semaphore                | 4 | needs 'permits'
          type: semaphore;permits: 0     | 5 | not a whole number from 1
          type: semafore;permits: 2      | 4 | Did you mean 'semaphore'?
          permits: 2                     | 4 | needs 'type: semaphore'
          type: once                     | 4 | needs a 'window'
          type: once;window: 0           | 5 | longer than 0
          window: 5s                     | 4 | needs the type dedupe or once
          name: ${NO_SUCH_VARIABLE}      | 4 | NO_SUCH_VARIABLE is set neither
          name: ${NAME:stock}            | 4 | ${NAME:-default}
          key: a ? b : c                 | 4 | needs quotes
          message: "Busy;wait: 1s        | 4 | Close the quote
          wait:3s;key: a                 | 4 | a plain colon and a space
          """)
  void aWrongFieldIsOneMistakeOnItsLine(String fields, int line, String cause) {
    assertThat(onlyMistake(withRule(fields.split(";"))))
        .startsWith("lock-rules.yaml:" + line + ": ")
        .contains(cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          rules: [{name: a}]                           | has no 'method'
          rules: [{metod: a.B#c}]                      | Did you mean 'method'?
          rules: [{method: [a.B#c, a.B#d]}]            | needs a 'name'
          rules: [{method: a.B#save*}]                 | needs a 'name'
          rules: [{method: reserve}]                   | com.acme.Inventory#reserve
          rules: [{method: a.B#<init>}]                | constructor
          rules:;- method: com.acme.Inventory #reserve | Remove the space
          rules:;- method: *Service#save               | Put quotes around
          rules: [a.B#c]                               | A rule is a map
          rules: {method: a.B#c}                       | must be a list
          defaults: {method: a.B#c}                    | belongs in a rule
          common: &common {wait: 1s}                   | starts with x-
          watchdog: 10ms                               | at least 100ms
          metrics: ':9464'                             | 0.0.0.0:9464
          metrics: 70000                               | 0 to 65535
          log: {level: verbose}                        | debug, info, warn, error
          ---;rules: []                                | second YAML document
          """)
  void aWrongFileSaysWhy(String lines, String cause) {
    assertThat(onlyMistake("store: local\n" + lines.replace(';', '\n'))).contains(cause);
  }

  @Test
  void anInvisibleCharacterAtTheEndOfANameOrAKeyIsNamedUnlessItIsQuoted() {
    assertThat(onlyMistake(withRule("name: stock\u00a0"))).contains(":4: 'name'", "U+00A0");
    assertThat(onlyMistake(withRule("key: sku\u3000"))).contains(":4: 'key'", "U+3000");
    assertThat(onlyMistake("store: local\nprefix: \u200bshop")).contains("'prefix'", "U+200B");
    assertThat(onlyMistake("store: local\nrules:\n- method: a.B#c\u00a0")).contains("U+00A0");
    assertThat(RulesFile.parse(withRule("name: 'stock\u00a0'")).rules.get(0).name)
        .isEqualTo("stock\u00a0");
  }

  @Test
  void aFileNeedsContentAndAStore() {
    assertThat(onlyMistake("# nothing yet\n")).isEqualTo("lock-rules.yaml: The file is empty.");
    assertThat(onlyMistake("rules: []")).contains("'store' is missing");
    assertThat(onlyMistake("```yaml\nstore: local\n```")).contains(":1:", "Remove the lines");
    assertThat(onlyMistake("store=local")).contains("A rules file is a map");
    assertThat(onlyMistake("store: local\nrules:\n\t- method: a.B#c")).contains(":3:", "spaces");
  }

  @Test
  void onlyReadAndWriteShareAName() {
    String yaml =
        """
        store: local
        rules:
          - {method: a.B#get, name: cache, type: read}
          - {method: a.B#put, name: cache, type: write}
          - {method: a.B#old, name: cache, type: fair, mode: off}
          - {method: a.B#clear, name: cache}
        """;

    assertThat(onlyMistake(yaml))
        .startsWith(
            "lock-rules.yaml:6: The lock 'cache' is exclusive here but read at lock-rules.yaml:3");
  }

  @Test
  void aMistakeInAnAnchorOrADefaultIsReportedOnce() {
    String yaml =
        """
        store: local
        x-slow: &slow {wait: 30}
        defaults: {window: soon}
        rules:
          - {<<: *slow, method: a.B#c, type: once}
          - {<<: *slow, method: a.B#d, type: once}
        """;

    assertThat(mistakes(yaml)).extracting(text -> text.split(":")[1]).containsExactly("2", "3");
  }

  @Test
  void aFloodOfMistakesIsCutShortAndCannotSteerTheTerminal() {
    StringBuilder yaml = new StringBuilder("store: local\n");
    for (int i = 0; i < 500; i++) {
      yaml.append("\"\\e[2J").append(i).append("\": 1\n");
    }
    List<String> mistakes = mistakes(yaml.toString());

    assertThat(mistakes).hasSize(101).endsWith("There are 400 more mistakes.");
    assertThat(mistakes.get(0)).contains("\\u001b[2J").doesNotContain("\u001b");
  }

  @Test
  void aDamagedFileIsReadOrRefusedButNeverCrashesTheReader() {
    String clean =
        """
        store: {redisson: {singleServerConfig: {address: 'redis://h:1'}, codec: !<a.B> {}}}
        defaults: &d {wait: "${NO_SUCH_VARIABLE:-1s}"}
        rules:
          - <<: *d
            method: ['a.B#c(List<String>, int...)']
            key: [a.b, "c + 1"]
            on-busy: {return: 1}
        """;
    RulesFile.parse(clean);
    String marks = "#:-[]{}!&*<>'\"$%\\|?, \n\t~";
    Random random = new Random(7);
    int refused = 0;
    for (int i = 0; i < 3000; i++) {
      StringBuilder damaged = new StringBuilder(clean);
      for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
        int at = random.nextInt(damaged.length());
        String mark = String.valueOf(marks.charAt(random.nextInt(marks.length())));
        damaged.replace(at, at + random.nextInt(4), random.nextBoolean() ? mark : "");
      }
      try {
        RulesFile.parse(damaged.toString());
      } catch (RulesException e) {
        assertThat(e.mistakes())
            .as("%s", damaged)
            .allMatch(text -> text.startsWith("lock-rules.yaml"));
        refused++;
      }
    }
    assertThat(refused).isBetween(1000, 2999);
  }
}
