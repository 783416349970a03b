package dev.lockweave.expression;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.key.Model;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExpressionCheckerTest {
  private static boolean initialised;

  interface Account {}

  interface Service {
    void place(
        Shop.Order order,
        long id,
        List<Shop.Order> all,
        Object any,
        Account account,
        CharSequence text);
  }

  static final class Security {
    static final String REALM = String.valueOf(initialised = true);

    static Model.Item current() {
      throw new AssertionError();
    }
  }

  private final Method place = Service.class.getMethods()[0];
  private final MethodSignature signature =
      new MethodSignature(
          Service.class,
          List.of("order", "id", "all", "any", "account", "text"),
          6,
          false,
          Expression.parse("dev.lockweave.expression.ExpressionCheckerTest.Security.current()"));
  private final ExpressionChecker inspection =
      new ExpressionChecker(signature, List.of(place.getGenericParameterTypes()));

  @ParameterizedTest
  @ValueSource(
      strings = {
        "order.id + ':' + id % 16",
        "order.items",
        "all[0].bySku.a.sku",
        "any.whatever",
        "any",
        "text",
        "user.sku",
        "($.id in all if customer == text)",
        "all.![id + #id]",
        "args[0].customer.trim()",
        "dev.lockweave.expression.ExpressionCheckerTest.Security.REALM"
      })
  void aSoundKeyHasNoFindingsAndRunsNothing(String key) {
    assertThat(inspection.parts("s", TestCall.parse(key))).isEqualTo("s:<" + key + ">");
    assertThat(inspection.problems()).isEmpty();
    assertThat(inspection.warnings()).isEmpty();
    assertThat(initialised).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          oder.id => the method's are order, id, all, any, account, text. Did you mean 'order'?
          order.items[0].skuu => Did you mean 'sku'?
          all.![custmer] => Did you mean 'customer'?
          user.skuu => Did you mean 'sku'?
          order.customer.trimm() => Did you mean 'trim'?
          order => only the identity toString()
          all => only the identity toString()
          id + ':' + order.parent => only the identity toString()
          order.customer % 2 => not a number
          args[6] => has 6 arguments
          com.acme.Gone.id() => there is no class
          """)
  void whatWouldFailACallIsAProblem(String key, String problem) {
    inspection.parts("s", TestCall.parse(key));
    assertThat(inspection.problems()).singleElement().asString().contains(key, problem);
  }

  @Test
  void whatAnImplementationMayHaveIsOnlyADoubt() {
    inspection.parts("s", TestCall.parse("account.id", "account"));
    assertThat(inspection.problems()).isEmpty();
    assertThat(inspection.warnings()).hasSize(2);
  }

  @Test
  void anArgumentThatHidesAPropertyOfTheElementIsADoubt() {
    inspection.parts("s", TestCall.parse("(id in all)"));
    assertThat(inspection.warnings()).singleElement().asString().contains("write $.id");
  }

  @Test
  void eachConditionsAndValuesAreInspectedToo() {
    assertThat(inspection.each("s", TestCall.parse("id", "all"))).isEqualTo("s:<each of id, all>");
    inspection.condition(Expression.parse("id > 0 && order.urgent"));
    inspection.condition(Expression.parse("id"));
    assertThat(inspection.value(Expression.parse("order.id"))).isEqualTo(Long.class);
    assertThat(inspection.problems())
        .satisfiesExactly(
            first -> assertThat(first).contains("identity"),
            second -> assertThat(second).contains("not true or false"));
  }

  @Test
  void aDigestOfNothingButStreamsIsAProblem() {
    assertThat(inspection.digest("s")).isEqualTo("s:<digest of the arguments and user>");
    assertThat(inspection.problems()).isEmpty();
    ExpressionChecker upload =
        new ExpressionChecker(
            new MethodSignature(Service.class, List.of(), 1, false, null),
            List.of(InputStream.class));
    upload.digest("s");
    assertThat(upload.problems()).singleElement().asString().contains("'key'");
  }
}
