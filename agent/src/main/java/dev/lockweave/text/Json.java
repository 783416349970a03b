package dev.lockweave.text;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Writes reports as JSON, in ASCII, so that they are right in any terminal's encoding. */
public final class Json {
  private Json() {}

  /** An object of names and values, given in turn. */
  public static Map<String, @Nullable Object> object(@Nullable Object... namesAndValues) {
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      object.put(String.valueOf(namesAndValues[i]), namesAndValues[i + 1]);
    }
    return object;
  }

  /** Takes maps, iterables, finite numbers, booleans and null; anything else becomes its text. */
  public static String of(@Nullable Object value) {
    if (value instanceof Map) {
      StringJoiner fields = new StringJoiner(",", "{", "}");
      ((Map<?, ?>) value).forEach((name, field) -> fields.add(quoted(name) + ":" + of(field)));
      return fields.toString();
    }
    if (value instanceof Iterable) {
      StringJoiner items = new StringJoiner(",", "[", "]");
      ((Iterable<?>) value).forEach(item -> items.add(of(item)));
      return items.toString();
    }
    boolean bare = value == null || value instanceof Number || value instanceof Boolean;
    return bare ? String.valueOf(value) : quoted(value);
  }

  private static String quoted(@Nullable Object value) {
    String text = String.valueOf(value);
    StringBuilder quoted = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ' || c > '~') {
        quoted.append(String.format(Locale.ROOT, "\\u%04x", (int) c));
      } else {
        quoted.append(c == '"' || c == '\\' ? "\\" : "").append(c);
      }
    }
    return quoted.append('"').toString();
  }
}
