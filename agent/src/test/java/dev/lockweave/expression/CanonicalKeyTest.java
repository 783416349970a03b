package dev.lockweave.expression;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A reload accepts a change between two expressions that are taken for the same key. */
class CanonicalKeyTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          `#order?.getId()` => args[0]['id']
          order.id() => `#p0 . id`
          sku+"-" => `#a1 + '-'`
          order.id % 0x10 => order.id % 16
          T(Math).abs(order.id) => Math.abs(order.id)
          order.lines.![#sku] => order.lines.![#p1]
          order.lines.![id][0] + sku => order.lines.![id][0] + #p1
          """)
  void spellingDoesNotMatter(String one, String other) {
    assertThat(canonical(one)).isEqualTo(canonical(other));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          order.id * 1000000 => order.id * 1000000L
          order.id / 2 => order.id / 2B
          order['a.b'] => order.a.b
          order.size() => order.size
          order.isEmpty() => order['empty']
          order.Id() => order.id
          'a' + 'b' => "a'+'b"
          'a' + 'b' => "a' + 'b"
          order.lines.![sku] => order.lines.![#sku]
          order.lines.?[ids[0] == sku] => order.lines.?[ids[0] == #sku]
          """)
  void expressionsThatCanGiveDifferentKeysDiffer(String one, String other) {
    assertThat(canonical(one)).isNotEqualTo(canonical(other));
  }

  @Test
  void anExactKeyDependsOnItsWholeTextAndOnTheUserThatItReads() {
    assertThat(CanonicalKey.ofExactKey("<spel #a> b", ""))
        .isNotEqualTo(CanonicalKey.ofExactKey("<spel #a>b", ""));
    assertThat(CanonicalKey.ofExactKey("lock@<eval user>", "a.B.id()"))
        .isEqualTo(CanonicalKey.ofExactKey("lock@<eval user>", "T(a.B).id()"))
        .isNotEqualTo(CanonicalKey.ofExactKey("lock@<eval user>", "a.B.name()"));
    assertThat(CanonicalKey.ofExactKey("user:<spel #user>", "a.B.id()"))
        .isEqualTo(CanonicalKey.ofExactKey("user:<spel #user>", "a.B.name()"));
  }

  private static String canonical(String expression) {
    return CanonicalKey.of(List.of(expression), List.of(), false, "", List.of("order", "sku"));
  }
}
