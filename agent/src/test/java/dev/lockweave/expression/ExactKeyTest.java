package dev.lockweave.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockweave.key.KeyException;
import dev.lockweave.key.Model;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.expression.spel.support.StandardEvaluationContext;

/** Adopted keys, beside what Spring's own expression language gives. */
class ExactKeyTest {
  public record Line(String sku, int count) {}

  public static final class Request {
    public final long productId = 1541815603606036487L;

    public String getUserId() {
      return "u:1%";
    }

    public String label() {
      return "label";
    }

    public List<Line> getLines() {
      return List.of(new Line("b", 1), new Line("a", 0));
    }
  }

  private final Map<String, Object> arguments = new LinkedHashMap<>();

  ExactKeyTest() {
    arguments.putAll(
        Map.of(
            "request",
            new Request(),
            "n",
            1234,
            "price",
            new BigDecimal("1.10"),
            "ratio",
            1.0,
            "status",
            Model.Status.PAID,
            "when",
            new Date(0),
            "day",
            LocalDate.of(2024, 2, 29),
            "map",
            new TreeMap<>(Map.of("k", "v", "size", "XL")),
            "wide",
            "x".repeat(2000),
            "ids",
            new long[] {2, 1}));
    arguments.putAll(
        Map.of(
            "bytes",
            new byte[] {65, 66},
            "chars",
            new char[] {'a', 'b'},
            "byId",
            Map.of(1L, "one"),
            "mixed",
            Arrays.asList(Model.Status.PAID, null, List.of(1, 2)),
            "user",
            "ann"));
    arguments.put("none", null);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "#request.userId + ':' + #request.productId",
        "#request.productId % 16",
        "#request.label",
        "'' + #request.lines[0]",
        "#request.lines.![sku]",
        "#request.lines.?[count > 0].![#this.sku + #n]",
        "#n / 100 + 1 + 'x' + 1",
        "#n mod 7",
        "-#n",
        "#price",
        "#ratio",
        "'' + #price + #ratio",
        "#status",
        "'s' + #status",
        "#status == 'PAID'",
        "#when",
        "'' + #day",
        "#map['k']",
        "#map.size",
        "#map['absent']",
        "'' + #map",
        "#wide",
        "#none",
        "'a' + #none",
        "#none?.id ?: 'nobody'",
        "'' ?: #user",
        "'' + #ids",
        "'' + #bytes",
        "'' + #chars",
        "#mixed",
        "'' + #mixed",
        "'a\\b''c'",
        "#byId[1L]",
        "#n gt 5 and !(#user matches 'b.*') ? #user.toUpperCase() : #user[0]",
        "T(java.lang.Math).max(#n, 5)",
        "T(String).valueOf(#request.productId)",
        "#user.concat(#n)",
        "#none < 1 and #n >= #none and #none <= #none",
        "'yes' == #user or TRUE AND NOT (#none NE Null)",
        "#n * 1 > 1e+2",
        "#request.lines.![#map['k'] + #ids[0]]"
      })
  void theKeyIsSpringsOwnInBothOfItsSpellings(String spel) {
    StandardEvaluationContext context = new StandardEvaluationContext();
    context.setVariables(arguments);
    org.springframework.expression.Expression real =
        new SpelExpressionParser().parseExpression(spel);

    assertThat(key("{spel(expr)}", spel)).isEqualTo("" + real.getValue(context));
    assertThat(key("{spelText(expr)}", spel)).isEqualTo("" + real.getValue(context, String.class));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "@users.current()",
        "#root.args[0]",
        "#this",
        "tenant",
        "tenant()",
        "#n ^ 2",
        "{1, 2}",
        "#ids.^[true]",
        "#f(1)",
        "#n = 1",
        "#n++",
        "#request.lines.![#map[sku]]",
        "#mixed.![#map[#this]]",
        "#{#n}"
      })
  void spelThatCannotBeReproducedIsRefusedBeforeAnyCall(String spel) {
    Template template = new Template("{spel(expr)}");
    assertThatThrownBy(() -> template.exactKey(Map.of("expr", spel), "m"))
        .isInstanceOf(KeyException.class)
        .hasMessageContaining(spel);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{spel('#request')}",
        "{spel('#ids')}",
        "{spelText('#n + \"\" + #request')}",
        "{eval('java.util.Arrays.hashCode(args)')}",
        "{user}",
        "{spelText('#request.lines')}",
        "{spel('#price / 3')}",
        "{spel('#byId[1]')}",
        "{spel('T(java.util.Set).of(1, 2).![#this]')}",
        "{spel('#user or #user')}",
        "{spel('#misspelt')}"
      })
  void aKeyThatCouldNotExcludeFailsTheCall(String template) {
    KeyGenerator keys = keys(template, "");
    assertThatThrownBy(() -> keys.of(null, arguments.values().toArray()))
        .isInstanceOf(KeyException.class);
  }

  @Test
  void aTemplateJoinsConstantsAndWhatTheCallGives() {
    assertThat(key("{{{simpleClassName}}}.{methodName + ':' + spel(expr)}{'}'}", "#n"))
        .isEqualTo("{ExactKeyTest}.pay:1234}");
  }

  @Test
  void aTemplateCannotComputeWithWhatOnlyACallGives() {
    for (String template :
        List.of(
            "{spel(expr) ?: 'none'}",
            "{blank(user)}",
            "{spel(expr) == null}",
            "{className.toLowerCase()}",
            "{className.source}",
            "{className[0]}",
            "{'a'.equals(className)}",
            "{[className] contains 'a'}")) {
      assertThatThrownBy(() -> keys(template, "#n")).hasMessageContaining("only during a call");
    }
  }

  @Test
  void anInspectionShowsTheShapeAndLooksInsideTheSpel() {
    ExpressionChecker inspection =
        new ExpressionChecker(
            new MethodSignature(getClass(), List.of("request"), 1, true, null),
            List.of(Request.class));
    Expression key =
        new Template("order:{spel(expr)}").exactKey(Map.of("expr", "#request.usrId"), "pay");

    assertThat(inspection.parts("unused", List.of(key))).isEqualTo("order:<spel #request.usrId>");
    assertThat(inspection.problems()).singleElement().asString().contains("Did you mean 'userId'?");
  }

  private String key(String template, String spel) {
    return keys(template, spel).of(null, arguments.values().toArray()).get(0);
  }

  private KeyGenerator keys(String template, String spel) {
    MethodSignature signature =
        new MethodSignature(
            getClass(),
            List.copyOf(arguments.keySet()),
            arguments.size(),
            true,
            Expression.parse("null"));
    return KeyGenerator.parts(
        "unused", List.of(new Template(template).exactKey(Map.of("expr", spel), "pay")), signature);
  }
}
