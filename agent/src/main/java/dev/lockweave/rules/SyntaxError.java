package dev.lockweave.rules;

import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/** The parser's complaints in a user's terms. Its own quote the line, which may hold a password. */
final class SyntaxError {
  private SyntaxError() {}

  static Mistake explain(MarkedYAMLException error, Source source) {
    String problem =
        String.valueOf(error.getProblem())
            .replaceAll("(?s)(undefined alias|undefined tag handle|but found(?=:)).*", "$1");
    String context = String.valueOf(error.getContext());
    // The parser notices an unclosed quote or bracket, or a missing colon, only on a later line.
    boolean unclosed = context.matches(".*(flow|quoted scalar|simple key).*");
    Mark mark = unclosed ? error.getContextMark() : error.getProblemMark();
    return source.mistake(
        source.line(mark),
        "This is not valid YAML: " + problem + ". " + advice(problem, context, source.from(mark)));
  }

  private static String advice(String problem, String context, String rest) {
    if (problem.contains("TAB")) {
      return "Indent with spaces.";
    }
    if (context.contains("quoted scalar")) {
      return "Close the quote; a backslash is plain text only between single quotes.";
    }
    if (context.contains("flow")) {
      return rest.contains("#") || rest.contains("${")
          ? "Inside brackets, put quotes around a value that has # or ${."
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
