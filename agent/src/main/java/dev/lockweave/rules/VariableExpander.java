package dev.lockweave.rules;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in {@code ${NAME}} and {@code ${NAME:-default}}; what is filled in is not read again. */
final class VariableExpander {
  private static final Pattern REFERENCE = Pattern.compile("([\\w.-]+)(?::-(.*))?", Pattern.DOTALL);

  private final Map<String, String> environment;

  VariableExpander(Map<String, String> environment) {
    this.environment = environment;
  }

  /** The causes of its exceptions quote nothing but a name, as the text may be a password. */
  String expand(String text) {
    StringBuilder expanded = new StringBuilder();
    int done = 0;
    for (int open; (open = text.indexOf("${", done)) >= 0; ) {
      int close = text.indexOf('}', open);
      if (open > done && text.charAt(open - 1) == '$') {
        expanded.append(text, done, open).append('{');
        done = open + 2;
      } else {
        expanded.append(text, done, open);
        expanded.append(value(close < 0 ? "" : text.substring(open + 2, close)));
        done = close + 1;
      }
    }
    return done == 0 ? text : expanded.append(text, done, text.length()).toString();
  }

  private String value(String reference) {
    Matcher parts = REFERENCE.matcher(reference);
    if (!parts.matches() || reference.contains("${")) {
      throw new IllegalArgumentException(
          "Write a variable as ${NAME} or ${NAME:-default}, with no other inside it;"
              + " write $${ for the text ${ itself.");
    }
    String name = parts.group(1);
    String fallback = parts.group(2);
    String value = environment.containsKey(name) ? environment.get(name) : System.getProperty(name);
    if (fallback != null && (value == null || value.isEmpty())) {
      return fallback;
    }
    if (value == null) {
      throw new IllegalArgumentException(
          name + " is set neither in the environment nor as a system property.");
    }
    return value;
  }
}
