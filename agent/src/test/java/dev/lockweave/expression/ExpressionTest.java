package dev.lockweave.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockweave.key.KeyException;
import dev.lockweave.key.Model;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpressionTest {
  private final Shop.Order order = new Shop.Order();
  private final TestCall call =
      TestCall.with(
              "order",
              order,
              "n",
              1234,
              "big",
              1541815603606036487L,
              "s",
              "Ab",
              "none",
              null,
              "map",
              new HashMap<>(Map.of("size", "XL")),
              "ids",
              new long[] {3, 4},
              "price",
              new BigDecimal("1.10"),
              "thing",
              new Object())
          .on(new Model.Item("self", 1));

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          order.id => 7
          order.customer => getter
          order.urgent => true
          order.items[0].sku => b
          order.items.size + order.items.size() => 4
          order.bySku.a.count => 0
          map.size => XL
          map['size'] + map.size() => XL1
          ids[1] + ids.length => 6
          s.length + s[0] => 2A
          args[1] => 1234
          args[n - 1233] + args.length => 1243
          this.sku => self
          `#order.id + ':' + #p1 + #a3` => 7:1234Ab
          order.parent?.id ?: 'root' => root
          order.?parent.?id or 'root' => root
          big % 16 => 7
          n / 100 => 12
          -n / 100 * 2 => -24
          2147483647 + 1 => -2147483648
          (long) n * 10000000 => 12340000000
          (big >> 56 & 0xff) + 1L => 22
          2 ** 62 + 1 => 4611686018427387905
          1 + 2 + s + 1 + 2 => 3Ab12
          price * 3 => 3.3
          price + 0.1 => 1.2
          -price => -1.1
          n / 100.0 => 12.34
          (int) (n / 100.0) => 12
          n < 5 ? 'small' : n < 5000 ? 'medium' : 'large' => medium
          s.toUpperCase().substring(1) => B
          Math.min(n, big) => 1234
          Math.abs(-n) % 10 => 4
          T(java.lang.Math).max(n, 1.5) => 1234
          T(String).format('%05d-%s', n, s) => 01234-Ab
          String.valueOf(n) + String.join('-', ['a', 'b']) => 1234a-b
          new java.math.BigDecimal(n).movePointLeft(2) => 12.34
          dev.lockweave.expression.Shop.REGION => eu
          dev.lockweave.key.Model.Status.OPEN => OPEN
          dev.lockweave.expression.Shop.pick(n) => long
          dev.lockweave.expression.Shop.pick(s) => text
          dev.lockweave.expression.Shop.pick(order) => object
          dev.lockweave.expression.Shop.pick(s, 1, 2) => varargs2
          dev.lockweave.expression.Shop.twice('21') => 42
          order.items.stream().count() => 2
          (sku in order.items) => [b,a]
          ($.sku + s in order.items if count > 0) => [bAb]
          order.items.?[count == 0].![sku + #s] => [aAb]
          'it''s' + "\\u0041\\\\" => it'sA\\
          order.status == 'PAID' && n == 1234L && price == 1.1 => true
          big == 1541815603606036486L => false
          none == null and not order.cancelled => true
          none != null && none.id > 0 => false
          none == empty && s != empty => true
          s contains 'b' && ids contains 3 && map contains 'size' => true
          s ~= '[A-Z]\\\\w' && 'Robert' soundslike 'Rupert' => true
          n instanceof Integer && s gt 'Aa' => true
          new StringBuilder(s) contains 'b' => true
          n * 1e-2 + 1.5E+1 => 27.34
          0xE+1 => 15
          UnpackagedKeys.REGION => eu
          """)
  void anExpressionGivesItsKey(String expression, String key) {
    assertThat(call.key(expression)).isEqualTo(key);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          none => 'none' is null
          s + none => 'none' is null
          n > 0 ? (s + ':' + none).trim() : s => 'none' is null
          order.parent.id => 'order.parent' is null
          order.parent?.id => 'order.parent?.id' is null
          map.colour => 'map.colour' is null
          [s, none] => contains a null
          java.util.Optional.empty() => is empty
          String.valueOf(none) => is given a null
          thing => only the identity toString()
          s + order => only the identity toString()
          [thing] => only the identity toString()
          order.toString() => only the identity toString()
          [order].toString() => shows an identity hash
          String.format('%s', order) => only the identity toString()
          new java.util.concurrent.atomic.AtomicReference(order) => shows an identity hash
          order.hashCode() % 4 => only the identity hashCode()
          order.status.hashCode() => only the identity hashCode()
          java.util.Objects.hash(n, ids) => only the identity hashCode()
          oder.id => the method's are order, n, big, s, none, map, ids, price, thing. Did you mean 'order'?
          order.custmer => has no property 'custmer'. Did you mean 'customer'?
          order.cancel => To call the method, write cancel()
          s.hash => has no property 'hash'
          s.toUppercase() => Did you mean 'toUpperCase'?
          s.substring(order) => no 'substring' of java.lang.String takes
          com.acme.Missing.id() => there is no class com.acme.Missing
          dev.lockweave.expression.Shop.REGIN => Did you mean 'REGION'?
          args[9] => the method has 9 arguments
          `#p9` => the method has 9 arguments
          s % 16 => 's' is a java.lang.String, not a number
          n / 0 => / by zero
          n contains 2 => 'contains' needs text
          user => the rules file sets no 'user'
          """)
  void aKeyThatCannotBeComputedFailsTheCallAndNamesTheExpression(String expression, String cause) {
    assertThatThrownBy(() -> call.key(expression))
        .isInstanceOf(KeyException.class)
        .hasMessageContaining('"' + expression + '"')
        .hasMessageContaining(cause);
    assertThat(order.cancelled).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          `` => expected a value at the end
          a + => expected a value at the end
          a b => expected an operator, not 'b', at character 3
          a. => expected a name
          (a => expected ')'
          'a => no closing quote
          a = 1 => compare with ==
          a; b => write {mvel: "a; b"}
          @users.id => Spring beans
          max(a, b) => needs an object or a class
          12x => '12x' is not a number
          010 => '010' is not a number
          '\\d' => unknown escape
          """)
  void badSyntaxIsFoundWhenParsing(String expression, String cause) {
    assertThatThrownBy(() -> Expression.parse(expression))
        .isInstanceOf(KeyException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void aHugeOrDeepExpressionIsRefused() {
    assertThatThrownBy(() -> Expression.parse("a+".repeat(1000) + "a"))
        .hasMessageContaining("2,000");
    assertThatThrownBy(() -> Expression.parse("(".repeat(900))).hasMessageContaining("nested");
  }

  @Test
  void aGettersExceptionIsTheCause() {
    assertThatThrownBy(() -> call.key("order.broken"))
        .hasMessageContaining("getBroken() threw")
        .hasCauseInstanceOf(IllegalStateException.class);
  }

  @Test
  void withoutArgumentNamesTheMessageOffersPositions() {
    TestCall nameless = TestCall.with("sku", "a").withoutNames();
    assertThatThrownBy(() -> nameless.key("sku")).hasMessageContaining("args[0]");
    assertThat(nameless.key("args[0]", "#p0")).isEqualTo("a:a");
  }

  @Test
  void anArgumentHidesABuiltInName() {
    assertThat(
            TestCall.with("args", new String[] {"a"}, "empty", 1, "p0", 2)
                .key("args[0]", "empty", "#p0"))
        .isEqualTo("a:1:2");
  }

  @Test
  void aStaticMethodHasNoThis() {
    assertThatThrownBy(() -> TestCall.with().key("this.id")).hasMessageContaining("static method");
  }

  @Test
  void argumentValuesAreNeverEvaluated() {
    assertThat(TestCall.with("a", "#b + 1", "b", "@{b}").key("a + b")).isEqualTo("#b + 1@{b}");
  }

  @Test
  void aValueMayBeNullButAConditionMustBeABoolean() {
    assertThat(call.value("null")).isNull();
    assertThat(call.value("order")).isSameAs(order);
    assertThat(call.isTrue("n > 1")).isTrue();
    assertThat(call.isTrue("n < 1")).isFalse();
    for (String condition : List.of("none", "'true'", "n", "n > 1 && s")) {
      assertThatThrownBy(() -> call.isTrue(condition)).hasMessageContaining("not true or false");
    }
  }

  @Test
  void aCollectionThatContainsItselfFailsTheCall() {
    List<Object> loop = new ArrayList<>();
    loop.add(loop);
    assertThatThrownBy(() -> TestCall.with("v", loop).key("v"))
        .hasMessageContaining("contains itself");
  }

  @Test
  void theUserIsSeenUnlessAnArgumentHasThatName() {
    assertThat(TestCall.with().user("dev.lockweave.expression.Shop.REGION").key("user", "#user"))
        .isEqualTo("eu:eu");
    assertThat(TestCall.with("user", "ann").user("'bob'").key("user")).isEqualTo("ann");
  }

  @Test
  void aMissingUserNeverBecomesASharedKey() {
    for (String nobody : List.of("null", "' '", "java.util.Optional.empty()")) {
      TestCall anonymous = TestCall.with("a", 1).user(nobody);
      assertThatThrownBy(() -> anonymous.key("'u' + user")).hasMessageContaining("'user' is null");
      assertThatThrownBy(() -> anonymous.each("user")).hasMessageContaining("'user' is null");
      assertThatThrownBy(anonymous::digest).hasMessageContaining("no current user");
      assertThat(anonymous.isTrue("user != null")).isFalse();
    }
  }
}
