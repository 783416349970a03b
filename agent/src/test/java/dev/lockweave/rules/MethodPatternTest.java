package dev.lockweave.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MethodPatternTest {
  @ParameterizedTest
  @ValueSource(strings = {"a.Out$In#go", "a.Out.In#go", "a.Out.In.go", "a.Out$In.go (a.B, int)"})
  void theDefaultNameIsTheSameHoweverTheMethodIsSpelt(String text) {
    MethodPattern pattern = MethodPattern.parse(text);

    assertThat(pattern.lockName()).isEqualTo("a.Out.In#go");
    assertThat(pattern.matchesClass("a.Out$In")).isTrue();
    assertThat(pattern.matchesClass("a.Out$Inn")).isFalse();
  }

  @Test
  void parametersMayBeCopiedFromTheSource() {
    MethodPattern pattern =
        MethodPattern.parse("a.B#c(Map<String, List<Long>> byName, Map.Entry [] e, int... rest)");

    assertThat(
            pattern.matchesParameters(List.of("java.util.Map", "java.util.Map$Entry[]", "int[]")))
        .isTrue();
    assertThat(
            pattern.matchesParameters(
                List.of("java.util.HashMap", "java.util.Map$Entry[]", "int[]")))
        .isFalse();
    assertThat(MethodPattern.parse("a.B#c()").matchesParameters(List.of("int"))).isFalse();
    assertThat(MethodPattern.parse("a.B#c").matchesParameters(List.of("int"))).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "go", "#go", "a.B#", "a..B#c", "a.B#c#d", "a.B#c(", "a.B#c(int,)", "a/B#c"})
  void anythingElseIsRefused(String text) {
    assertThatIllegalArgumentException().isThrownBy(() -> MethodPattern.parse(text));
  }

  @Test
  void aWildcardMatchesWhatItsRegularExpressionDoes() {
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      String pattern = word(random, "ab*");
      String text = word(random, "ab");
      assertThat(Glob.matches(pattern, text))
          .as("%s on %s", pattern, text)
          .isEqualTo(text.matches(pattern.replace("*", ".*")));
    }
  }

  private static String word(Random random, String letters) {
    StringBuilder word = new StringBuilder();
    random
        .ints(random.nextInt(7), 0, letters.length())
        .forEach(i -> word.append(letters.charAt(i)));
    return word.toString();
  }
}
