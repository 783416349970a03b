package dev.lockweave.expression;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.Project;
import dev.lockweave.key.KeyException;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/**
 * Compares the checked subset with MVEL itself. Generated expressions must give the same key in
 * both, and the differences that the generator avoids are read from the manual and confirmed.
 */
public class MvelAgreementTest {
  public enum Status {
    PAID,
    OPEN
  }

  public record Line(String sku, int count) {}

  private static final String FAILS = "fails";
  private static final Pattern DIFFERENCE =
      Pattern.compile("(?m)^\\| [^|]+ \\| `(.+?)` \\| `?(.+?)`? \\| `?(.+?)`? \\|$");

  private final Random random = new Random(20_240_229);
  private final TestCall call =
      TestCall.with(
          "i",
          7,
          "n",
          -12L,
          "d",
          2.5,
          "s",
          "Ab c",
          "e",
          "",
          "yes",
          true,
          "none",
          null,
          "status",
          Status.PAID,
          "line",
          new Line("x", 2),
          "ids",
          List.of(3, 1, 2),
          "lines",
          List.of(new Line("x", 2), new Line("y", 0)),
          "map",
          Map.of("k", "v", "one", 1));

  @Test
  void generatedExpressionsGiveTheSameKey() {
    List<String> differences = new ArrayList<>();
    for (int count = 0; count < 3000; count++) {
      String expression =
          oneOf(
              () -> whole(3),
              this::bits,
              () -> fraction(2),
              () -> text(3),
              () -> condition(3),
              () -> list(2));
      String checked = key(expression);
      String mvel = key("mvel: " + expression);
      if (checked.equals(FAILS) || !checked.equals(mvel)) {
        differences.add(expression + " gives " + checked + ", and in MVEL " + mvel);
      }
    }
    assertThat(differences).isEmpty();
  }

  @Test
  void eachDifferenceInTheManualIsAsItSays() throws IOException {
    String manual = Files.readString(Project.file("docs/keys.md"));
    String section = manual.split("### Differences from MVEL", -1)[1].split("\n#", -1)[0];
    List<MatchResult> rows = DIFFERENCE.matcher(section).results().toList();

    assertThat(rows)
        .hasSize((int) section.lines().filter(line -> line.startsWith("|")).count() - 2);
    for (MatchResult row : rows) {
      String expression = row.group(1).replace("\\|", "|");
      assertThat(List.of(key(expression), key("mvel: " + expression)))
          .as(expression)
          .containsExactly(row.group(2), row.group(3))
          .doesNotHaveDuplicates();
    }
  }

  private String key(String expression) {
    try {
      return call.key(expression);
    } catch (KeyException e) {
      return FAILS;
    }
  }

  private String whole(int depth) {
    if (depth == 0) {
      return word(
          "0",
          "1",
          "5",
          "40",
          "3L",
          "0x1F",
          "i",
          "n",
          "line.count",
          "ids[1]",
          "map.one",
          "s.length()",
          "ids.size()");
    }
    int below = random.nextInt(depth);
    return oneOf(
        () -> "(" + whole(below) + word(" + ", " - ", " * ") + whole(below) + ")",
        () ->
            "("
                + whole(0)
                + word(" + ", " - ", " * ")
                + whole(0)
                + word(" + ", " - ", " * ")
                + whole(0)
                + ")",
        () -> "(" + whole(below) + " % " + word("3", "16", "i") + ")",
        () -> "Math.max(" + word("i", "5", "line.count") + ", " + word("i", "40") + ")",
        () -> choice(below, () -> whole(below)));
  }

  private String bits() {
    return oneOf(
        () -> whole(0) + word(" & ", " | ", " ^ ") + whole(0),
        () -> whole(0) + word(" << ", " >> ") + word("1", "4"));
  }

  private String fraction(int depth) {
    if (depth == 0) {
      return word("d", "0.5", "1.25", "4.0");
    }
    int below = random.nextInt(depth);
    return oneOf(
        () -> "(" + fraction(below) + word(" + ", " - ", " * ") + whole(below) + ")",
        () -> "(" + whole(below) + word(" + ", " * ", " / ") + fraction(0) + ")");
  }

  private String text(int depth) {
    if (depth == 0) {
      return word(
          "s",
          "e",
          "'a'",
          "\"b:c\"",
          "'it\\'s'",
          "line.sku",
          "map.k",
          "map['k']",
          "lines[1].sku",
          "status.name()");
    }
    int below = random.nextInt(depth);
    return oneOf(
        () -> "(" + text(below) + " + " + text(below) + ")",
        () -> "(" + text(below) + " + " + word("i", "n", "5", "yes", "status", "line.count") + ")",
        () -> text(0) + word(".trim()", ".toUpperCase()", ".replace('b', 'z')", ".concat(s)"),
        () -> choice(below, () -> text(below)));
  }

  private String condition(int depth) {
    if (depth == 0) {
      return word(
          "yes",
          "true",
          "false",
          "s.isEmpty()",
          "(none == null)",
          "(e == empty)",
          "(status.name() == 'PAID')",
          "(s instanceof String)");
    }
    int below = random.nextInt(depth);
    String comparison = word(" < ", " <= ", " > ", " >= ", " == ", " != ");
    return oneOf(
        () -> "(" + whole(below) + comparison + whole(below) + ")",
        () -> "(" + fraction(below) + comparison + whole(below) + ")",
        () -> "(" + text(below) + word(" == ", " != ", " contains ") + text(below) + ")",
        () -> "(" + text(0) + " ~= '[a-z]+')",
        () -> "(ids contains " + word("1", "5", "i", "line.count") + ")",
        () -> "(" + condition(below) + word(" && ", " || ") + condition(below) + ")",
        () -> "(" + condition(0) + " || " + condition(0) + " && " + condition(0) + ")",
        () -> "(!" + condition(below) + ")");
  }

  private String list(int depth) {
    return oneOf(
        () -> "[" + whole(depth) + ", " + text(depth) + "]",
        () -> "(" + word("sku", "count") + " in lines)",
        () -> "(sku in lines if $.count > " + whole(0) + ")");
  }

  private String choice(int depth, Supplier<String> branch) {
    return "(" + condition(depth) + " ? " + branch.get() + " : " + branch.get() + ")";
  }

  private String word(String... words) {
    return words[random.nextInt(words.length)];
  }

  @SafeVarargs
  private String oneOf(Supplier<String>... forms) {
    return forms[random.nextInt(forms.length)].get();
  }
}
