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

  @Test
  void parametersMayBeCopiedFromKotlin() {
    MethodPattern pattern = MethodPattern.parse("a.B#c(id: String?, items: List<Item>?)");

    assertThat(pattern.parameterTypes).containsExactly("String", "List");
  }

  @Test
  void aLambdaIsNamedByItsMethodAndItsNumber() {
    MethodPattern second = MethodPattern.parse("a.B#<init>(int)/lambda2/lambda1");
    MethodPattern any = MethodPattern.parse("a.B#<init>/lambda/lambda1");

    assertThat(second).hasToString("a.B#<init>(int)/lambda2/lambda1");
    assertThat(second.lockName()).isEqualTo("a.B#<init>/lambda2/lambda1");
    assertThat(second.matchesLambda(List.of(2, 1))).isTrue();
    assertThat(second.matchesLambda(List.of(2))).isFalse();
    assertThat(second.matchesLambda(List.of(3, 1))).isFalse();
    assertThat(any.matchesLambda(List.of(3, 1))).isTrue();
    assertThat(any.hasWildcard()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a.B#c/",
        "a.B#c/lambda0",
        "a.B#c/lambda99999999999",
        "a.B#c/1",
        "a.B#<init>",
        "",
        "go",
        "#go",
        "a.B#",
        "a..B#c",
        "a.B#c#d",
        "a.B#c(",
        "a.B#c(int,)",
        "a/B#c"
      })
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
