package dev.lockweave.rules;

import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.error.Mark;

/**
 * The text that values came from, for line numbers in messages and for {@code ${NAME}} variables.
 */
final class YamlSource {
  private static final int MAX_EXCERPT_LENGTH = 200;

  final VariableExpander variables;
  private final String name;

  /** In code points, which is how the parser counts. */
  private final int[] text;

  private final int firstLine;

  YamlSource(String name, String text, Map<String, String> environment) {
    this(name, text, 1, new VariableExpander(environment));
  }

  private YamlSource(String name, String text, int firstLine, VariableExpander variables) {
    this.name = name;
    this.text = codePoints(text);
    this.firstLine = firstLine;
    this.variables = variables;
  }

  /** A block of YAML that is itself a value in this source. */
  YamlSource block(String block, int line) {
    return new YamlSource(name, block, line, variables);
  }

  /** A file that this source refers to. */
  YamlSource other(String otherName, String otherText) {
    return new YamlSource(otherName, otherText, 1, variables);
  }

  /** Zero where there are no lines, as in an annotation. */
  int line(@Nullable Mark mark) {
    return mark == null ? 0 : firstLine + mark.getLine();
  }

  int lineAt(int index) {
    int line = firstLine;
    for (int i = 0; i < Math.min(index, text.length); i++) {
      line += text[i] == '\n' ? 1 : 0;
    }
    return line;
  }

  /** The last line, up to a mark, in which a pattern is found; zero if there is none. */
  int lastLineWith(Pattern pattern, Mark mark) {
    String[] lines = new String(text, 0, text.length).split("\n", mark.getLine() + 2);
    for (int i = Math.min(mark.getLine(), lines.length - 1); i >= 0; i--) {
      if (pattern.matcher(lines[i]).find()) {
        return firstLine + i;
      }
    }
    return 0;
  }

  String where(int line) {
    return line == 0 ? name : name + ":" + line;
  }

  Mistake mistake(int line, String cause) {
    return new Mistake(where(line), line, cause);
  }

  /**
   * The rest of the line from a mark, which shows what YAML dropped as a comment or a tag. It may
   * hold a password, so it must not be printed.
   */
  String lineFrom(@Nullable Mark mark) {
    int start = mark == null ? text.length : Math.min(mark.getIndex(), text.length);
    int end = start;
    while (end < text.length
        && end - start < MAX_EXCERPT_LENGTH
        && text[end] != '\n'
        && text[end] != '\r') {
      end++;
    }
    return new String(text, start, end - start);
  }

  /** A loop, because loading the stream classes would slow the application's start. */
  private static int[] codePoints(String text) {
    int[] points = new int[text.codePointCount(0, text.length())];
    for (int i = 0, at = 0; i < points.length; at += Character.charCount(points[i++])) {
      points[i] = text.codePointAt(at);
    }
    return points;
  }
}
