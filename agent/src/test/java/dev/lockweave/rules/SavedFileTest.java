package dev.lockweave.rules;

import static dev.lockweave.rules.SampleRules.mistakes;
import static dev.lockweave.rules.SampleRules.onlyMistake;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as editors save them and as people write them. */
class SavedFileTest {
  private static final String CLEAN =
      """
      # 库存 🔒
      store: local
      rules:
        - method: com.acme.Inventory#reserve
          name: 库存
          type: fair
          on-busy: skip
          release: on-return
      """;
  private static final List<Rule> MEANT = RulesFile.parse(CLEAN).rules;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void aByteOrderMarkAndWindowsLineEndsChangeNothing(String charset) throws IOException {
    String saved = "\uFEFF" + CLEAN.replace("\n", "\r\n");
    Path file = save(saved, Charset.forName(charset));
    assertThat(RulesFile.read(file).rules)
        .isEqualTo(MEANT)
        .extracting("name")
        .containsExactly("库存");

    save(saved + "    key: #id\r\n", Charset.forName(charset));
    assertThat(mistakes(() -> RulesFile.read(file)).get(0)).contains("r.yaml:9:", "quotes");
  }

  @ParameterizedTest
  @ValueSource(strings = {"GBK", "UTF-16LE"})
  void anEncodingThatCannotBeToldIsRefusedRatherThanMisread(String charset) throws IOException {
    Path file = save(CLEAN, Charset.forName(charset));

    assertThat(mistakes(() -> RulesFile.read(file)).get(0)).contains("Save it as UTF-8");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"type:\u00a0fair", "type\uff1afair", "\u00a0type: fair", "type: \u3000fair"})
  void aCharacterThatOnlyLooksLikeASpaceOrAColonIsNamed(String line) {
    assertThat(mistakes(CLEAN.replace("type: fair", line)))
        .anyMatch(text -> text.startsWith("lock-rules.yaml:6: This line has a no-break"));
  }

  @Test
  void letterCaseSeparatorsAndDocumentMarkersChangeNothing() {
    String yaml =
        """
        ---
        Store: LOCAL
        RULES:
        - {Method: com.acme.Inventory.reserve, name: 库存, type: Fair, onBusy: SKIP, release: ON_RETURN}
        ---
        """;

    assertThat(RulesFile.parse(yaml).rules).isEqualTo(MEANT);
  }

  @Test
  void ownFieldsWinOverMergedOnesAndEarlierMergesOverLater() {
    String yaml =
        """
        store: local
        x-base: &base {type: fair, onBusy: throw}
        x-first: &first {<<: *base, release: on-return}
        x-second: &second {type: read, name: 库存}
        rules:
          - on-busy: skip
            <<: [*first, *second]
            method: com.acme.Inventory#reserve
        """;

    assertThat(RulesFile.parse(yaml).rules).isEqualTo(MEANT);
  }

  @Test
  void aThousandRulesMayShareAnAnchor() {
    StringBuilder yaml = new StringBuilder("store: local\nx-all: &all {key: id}\nrules:\n");
    for (int i = 0; i < 1000; i++) {
      yaml.append("  - {<<: *all, method: a.B#m").append(i).append("}\n");
    }

    assertThat(RulesFile.parse(yaml.toString()).rules)
        .hasSize(1000)
        .allMatch(r -> r.key.size() == 1);
  }

  @Test
  void runawayAliasesAndNestingAreRefused() {
    StringBuilder laughs = new StringBuilder("x-0: &a0 [x]\n");
    for (int i = 1; i < 30; i++) {
      laughs.append("x-%d: &a%d [%s]\n".formatted(i, i, ("*a" + (i - 1) + ",").repeat(9)));
    }

    assertThat(onlyMistake(laughs.toString())).contains("Aliases add more than 2 MB");
    assertThat(onlyMistake("store: &a {<<: *a}")).contains("refers to itself");
    assertThat(onlyMistake("store: " + "[".repeat(100_000))).contains("Nesting");
  }

  @Test
  void fourMegabytesIsTheLimit() throws IOException {
    String full =
        (CLEAN.replaceAll("[^\\x00-\\x7f]", "x") + ("#".repeat(1023) + "\n").repeat(4096));
    Path file = save(full.substring(0, 4 << 20), UTF_8);
    assertThat(RulesFile.read(file).rules).hasSize(1);

    save(full.substring(0, (4 << 20) + 1), UTF_8);
    assertThat(mistakes(() -> RulesFile.read(file)).get(0)).contains("larger than 4 MB");
    assertThat(onlyMistake("store: local\nprefix: " + "x".repeat(300_000)))
        .contains(":2:", "256 KB");
    assertThat(mistakes(() -> RulesFile.read(folder)).get(0)).contains("cannot be read");
  }

  private Path save(String text, Charset charset) throws IOException {
    return Files.write(folder.resolve("r.yaml"), text.getBytes(charset));
  }
}
