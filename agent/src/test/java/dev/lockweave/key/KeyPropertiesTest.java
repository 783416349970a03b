package dev.lockweave.key;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.expression.TestCall;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class KeyPropertiesTest {
  private final Random random = new Random(20240229);

  @Test
  void wholeNumberArithmeticIsJavas() {
    agrees("+", (a, b) -> a + b, (a, b) -> a + b);
    agrees("-", (a, b) -> a - b, (a, b) -> a - b);
    agrees("*", (a, b) -> a * b, (a, b) -> a * b);
    agrees("/", (a, b) -> a / b, (a, b) -> a / b);
    agrees("%", (a, b) -> a % b, (a, b) -> a % b);
    agrees("&", (a, b) -> a & b, (a, b) -> a & b);
    agrees("|", (a, b) -> a | b, (a, b) -> a | b);
    agrees("^", (a, b) -> a ^ b, (a, b) -> a ^ b);
    agrees("<<", (a, b) -> a << b, (a, b) -> a << b);
    agrees(">>", (a, b) -> a >> b, (a, b) -> a >> b);
    agrees(">>>", (a, b) -> a >>> b, (a, b) -> a >>> b);
    agrees("- ~b * 3 - a %", (a, b) -> a - ~b * 3 - a % b, (a, b) -> a - ~b * 3 - a % b);
  }

  private void agrees(String operator, IntBinaryOperator ints, LongBinaryOperator longs) {
    String text = "a " + operator + " b";
    for (int i = 0; i < 100; i++) {
      long a = random.nextLong() >> random.nextInt(64);
      long b = random.nextLong() >> random.nextInt(64);
      if ((int) b != 0) {
        assertThat(TestCall.with("a", a, "b", b).value(text))
            .as(text)
            .isEqualTo(longs.applyAsLong(a, b));
        assertThat(TestCall.with("a", (int) a, "b", (int) b).value(text))
            .as(text)
            .isEqualTo(ints.applyAsInt((int) a, (int) b));
      }
    }
  }

  @Test
  void differentPartsNeverShareAKey() {
    Map<String, List<Object>> seen = new HashMap<>();
    for (int i = 0; i < 3000; i++) {
      List<Object> parts = List.of(word(), List.of(word(), word()));
      String key = TestCall.with("a", parts.get(0), "b", parts.get(1)).key("a", "b");
      assertThat(seen.computeIfAbsent(key, first -> parts)).isEqualTo(parts);
    }
  }

  @Test
  void differentArgumentsNeverShareADigest() {
    Map<String, List<Object>> seen = new HashMap<>();
    for (int i = 0; i < 3000; i++) {
      List<Object> pair = List.of(tree(2), tree(2));
      String key = TestCall.with("a", pair.get(0), "b", pair.get(1)).digest();
      assertThat(seen.computeIfAbsent(key, first -> pair)).isEqualTo(pair);
    }
  }

  @Test
  void theOrderOfASetOrMapDoesNotMatter() {
    for (int i = 0; i < 200; i++) {
      List<Object> values = new ArrayList<>(Stream.generate(() -> tree(1)).limit(6).toList());
      TestCall before = inOrderOf(values);
      Collections.shuffle(values, random);
      TestCall after = inOrderOf(values);
      assertThat(after.key("set", "map", "map.values()", "($ in set)"))
          .isEqualTo(before.key("set", "map", "map.values()", "($ in set)"));
      assertThat(after.digest()).isEqualTo(before.digest());
    }
  }

  @Test
  void aNumbersKeyReadsBackAsTheNumberAtAnyScale() {
    for (int i = 0; i < 500; i++) {
      double binary = Double.longBitsToDouble(random.nextLong());
      assertThat(Double.valueOf(NumberText.of(binary))).isEqualTo(Double.valueOf(binary));
      BigDecimal decimal = BigDecimal.valueOf(random.nextInt(), random.nextInt(8));
      assertThat(NumberText.of(decimal.setScale(12)))
          .isEqualTo(NumberText.of(decimal))
          .isEqualTo(NumberText.of(decimal.doubleValue()));
    }
  }

  @Test
  void anyTextParsesAndEvaluatesOrFailsWithAKeyException() {
    String[] pieces = "a|#|.|?|:|(|)|[|]|'|\\|1|0x|L|+|-|!|,| in |T|new |.![|null| ".split("\\|");
    int parsed = 0;
    int refused = 0;
    for (int i = 0; i < 10_000; i++) {
      String text =
          random
              .ints(1 + random.nextInt(6), 0, pieces.length)
              .mapToObj(at -> pieces[at])
              .collect(Collectors.joining());
      try {
        TestCall.with("a", List.of(1)).value(text);
        parsed++;
      } catch (KeyException expected) {
        refused++;
      }
    }
    assertThat(Math.min(parsed, refused)).isGreaterThan(100);
  }

  private static TestCall inOrderOf(List<Object> values) {
    Map<Object, Object> map = new LinkedHashMap<>();
    values.forEach(value -> map.put(value, List.of(value)));
    return TestCall.with("set", new LinkedHashSet<>(values), "map", map);
  }

  private Object tree(int depth) {
    return switch (random.nextInt(depth == 0 ? 2 : 5)) {
      case 0 -> word();
      case 1 -> random.nextInt(4);
      case 2 -> Map.of(word(), tree(depth - 1));
      case 3 -> Set.of(tree(depth - 1));
      default -> Stream.generate(() -> tree(depth - 1)).limit(random.nextInt(3)).toList();
    };
  }

  private String word() {
    String[] pieces = {":", "%", "%3A", ",", "3"};
    return random
        .ints(random.nextInt(3), 0, pieces.length)
        .mapToObj(at -> pieces[at])
        .collect(Collectors.joining());
  }
}
