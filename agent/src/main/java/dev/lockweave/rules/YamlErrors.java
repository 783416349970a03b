package dev.lockweave.rules;

import java.util.regex.Pattern;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/** Rewords the YAML parser's errors. Its own messages quote the line, which may hold a password. */
final class YamlErrors {
  private static final Pattern COMMENT_IN_BRACKETS =
      Pattern.compile("^[^#]*[\\[{,:] ?#\\w[^\\]}]{0,200}[\\]}]");

  private static final Pattern LOOKALIKE =
      Pattern.compile("[ -]*+[\\w-]*+:? *+[\\u00a0\\u3000\\uff1a]");

  private YamlErrors() {}

  static Mistake explain(MarkedYAMLException error, YamlSource source) {
    String problem =
        String.valueOf(error.getProblem())
            .replaceAll(
                "(?s)(undefined alias|undefined tag handle|but found(?=:)|start any token).*",
                "$1");
    String context = String.valueOf(error.getContext());
    // The parser notices an unclosed quote or bracket, or a missing colon, only on a later line.
    boolean unclosed = context.matches(".*(flow|quoted scalar|simple key).*");
    Mark mark = unclosed ? error.getContextMark() : error.getProblemMark();
    int cutOff = context.contains("flow") ? source.lastLineWith(COMMENT_IN_BRACKETS, mark) : 0;
    if (cutOff > 0) {
      return source.mistake(
          cutOff,
          "YAML reads the rest of the brackets, from the #, as a comment. Put the value in"
              + " quotes.");
    }
    return source.mistake(
        source.line(mark),
        "This is not valid YAML: "
            + problem
            + ". "
            + advice(problem, context, source.lineFrom(mark)));
  }

  /** Reports no-break and full-width spaces and colons, which look right but break the YAML. */
  static void findLookalikes(String text, YamlSource source, MistakeCollector mistakes) {
    String[] lines = text.split("\n", -1);
    for (int i = 0; i < lines.length; i++) {
      if (LOOKALIKE.matcher(lines[i]).lookingAt()) {
        mistakes.add(
            source.mistake(
                i + 1, "This line has a no-break or full-width space or colon. Type a plain one."));
      }
    }
  }

  private static String advice(String problem, String context, String rest) {
    if (rest.startsWith("```")) {
      return "Remove the lines with ```, which are Markdown's.";
    }
    if (problem.contains("TAB")) {
      return "Indent with spaces.";
    }
    if (context.contains("quoted scalar")) {
      return "Close the quote; a backslash is plain text only between single quotes.";
    }
    if (context.contains("flow")) {
      return rest.contains("${")
          ? "Inside brackets, put quotes around a value that has ${ in it."
          : "Close the bracket, and put quotes around a value that has [ ] { } , ? or : in it.";
    }
    if (context.contains("simple key")) {
      return "Write a field as 'name: value', with a plain colon and a space.";
    }
    if (problem.contains("alias") || problem.contains("tag") || context.contains("scanning")) {
      return "Put quotes around a value that starts with * & ! % @ or `.";
    }
    return "Check the indentation, and the colon and space on this line and the one above."
        + " A value that has ': ' in it, or starts with a quote, needs quotes around all of it.";
  }
}
