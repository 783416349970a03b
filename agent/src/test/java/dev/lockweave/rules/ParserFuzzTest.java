package dev.lockweave.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.expression.CanonicalKey;
import dev.lockweave.expression.Expression;
import dev.lockweave.expression.ExpressionChecker;
import dev.lockweave.expression.KeyGenerator;
import dev.lockweave.expression.MethodSignature;
import dev.lockweave.expression.Template;
import dev.lockweave.key.KeyException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Damaged and repeated input is accepted, or refused with the parser's own exception. For a longer
 * run, set {@code -Dfuzz.rounds} and {@code -Dfuzz.seed}.
 */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ParserFuzzTest {
  private static final int ROUNDS = Integer.getInteger("fuzz.rounds", 3000);

  /** Outside the packaged jar, MVEL logs some syntax errors. The field keeps the setting alive. */
  private static final Logger MVEL_LOG = Logger.getLogger("org.mvel2");

  static {
    MVEL_LOG.setLevel(Level.OFF);
  }

  private static final List<String> PIECES =
      List.of(
          ("( ) [ ] { } {{ }} . , ; : ? ?. ?: .![ .?[ # $ * ** + - / % ! ~ < > << == = && | ' \" \\ \\u 0 9 0x 1e9 1L 1B 1I 99999999999"
                  + " a s new in if not T( null this args user http int empty mvel: ... /lambda <init> \n é \ud800")
              .split(" "));

  private static final List<String> NAMES = List.of("a", "s", "list", "map");
  private static final MethodSignature SIGNATURE =
      new MethodSignature(ParserFuzzTest.class, NAMES, 4, true, Expression.parse("s"));

  private final Random random = new Random(Long.getLong("fuzz.seed", 1));

  @Test
  void expressions() {
    fuzz(
        KeyException.class,
        ParserFuzzTest::useExpression,
        "a + ':' + s.trim().length() % 16",
        "#map['k']?.length() ?: list[0]",
        "($ * 2 in list if $ > 1)",
        "list.?[#this > 1].![#this + 1.5]",
        "a < 3 ? T(Math).max(a, 2L) : (int) -2.5e3",
        "new java.io.File(s).name ~= '\\\\w+' && not (a == empty)",
        "[a, {s, 0x1F << 2}] contains 2 ** 3");
  }

  @Test
  void scriptSyntax() {
    // Not run, since a script is free to loop for ever.
    fuzz(
        KeyException.class,
        Expression::parseScript,
        "zones = ['eu': 1]; isdef zone ? zones[zone] : 0",
        "def f(x) { if (x > 1) { x } else { 1 } }; f(a)",
        "import java.util.*; foreach (x : list) { t += x }");
  }

  @Test
  void templates() {
    fuzz(
        KeyException.class,
        ParserFuzzTest::useTemplate,
        "lock:{name}:{join(':', spel(keys))}",
        "{{x}}{blank(name) ? methodName : name + '}'}",
        "{duration(time, unit)}",
        "{className}{eval('a + 1')}{spelText('#a + #s')}");
  }

  @Test
  void methodPatterns() {
    fuzz(
        IllegalArgumentException.class,
        ParserFuzzTest::usePattern,
        "com.acme.*Service#save*",
        "a.B$C.run(java.util.Map<String, List<int[]>> m, long... more)",
        "a.B#c()");
  }

  private static void useExpression(String text) {
    CanonicalKey.of(List.of(text), List.of(), false, "", NAMES);
    Expression expression = Expression.parse(text);
    expression.uses("http");
    if (!text.startsWith("mvel:")) {
      evaluate(expression);
    }
  }

  private static void useTemplate(String text) {
    Template template = new Template(text);
    Map<String, Object> attributes =
        Map.of("name", "n", "keys", List.of("#a", "#s"), "time", 2L, "unit", "SECONDS");
    if (text.length() % 2 == 0) {
      template.fill(attributes, "run");
    } else {
      evaluate(template.exactKey(attributes, "run"));
    }
  }

  private static void evaluate(Expression expression) {
    new ExpressionChecker(SIGNATURE, List.of(int.class, String.class, List.class, Map.class))
        .parts("s", List.of(expression));
    KeyGenerator.parts("s", List.of(expression), SIGNATURE)
        .of(null, new Object[] {2, "text", List.of(1, 2), Map.of("k", "v")});
  }

  private static void usePattern(String text) {
    MethodPattern pattern = MethodPattern.parse(text);
    pattern.matchesClass("com.acme.OrderService");
    pattern.matchesParameters(List.of("java.util.Map", "long[]"));
    assertThat(pattern.overlaps(pattern)).isTrue();
    assertThat(MethodPattern.parse(pattern.toString())).isEqualTo(pattern);
  }

  private void fuzz(
      Class<? extends RuntimeException> refusal, Consumer<String> parser, String... samples) {
    int refused = 0;
    for (int round = 0; round < ROUNDS; round++) {
      String text = damage(samples[random.nextInt(samples.length)]);
      try {
        parser.accept(text);
      } catch (RuntimeException | Error e) {
        if (e.getClass() != refusal) {
          throw new AssertionError("Crashed on: " + text, e);
        }
        refused++;
      }
    }
    assertThat(refused).as("both outcomes occur").isBetween(ROUNDS / 20, ROUNDS - ROUNDS / 100);
  }

  private String damage(String sample) {
    StringBuilder text = new StringBuilder(sample);
    for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
      int from = random.nextInt(text.length() + 1);
      int to = Math.min(text.length(), from + random.nextInt(6));
      String piece =
          switch (random.nextInt(4)) {
            case 0 -> "";
            case 1 -> text.substring(from, to);
            default -> PIECES.get(random.nextInt(PIECES.size()));
          };
      text.replace(from, to, piece.repeat(random.nextInt(20) == 0 ? random.nextInt(2000) : 1));
    }
    return text.toString();
  }
}
