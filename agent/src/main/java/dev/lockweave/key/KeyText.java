package dev.lockweave.key;

import dev.lockweave.host.ReflectiveAccess;
import dev.lockweave.text.Sha256;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TimeZone;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Formats a value for a key. Nodes of different releases must agree, so these formats cannot
 * change.
 */
public final class KeyText {
  private static final int MAX_DEPTH = 32;

  /** The fields of records that have the compiler's own {@code toString()}, which is final. */
  private static final ClassValue<Optional<List<Field>>> COMPONENTS =
      new ClassValue<Optional<List<Field>>>() {
        @Override
        protected Optional<List<Field>> computeValue(Class<?> type) {
          boolean generated =
              JavaTypes.isRecord(type)
                  && Modifier.isFinal(
                      Members.methods(type)
                          .filter(m -> m.getName().equals("toString") && m.getParameterCount() == 0)
                          .findFirst()
                          .get()
                          .getModifiers());
          return generated
              ? Optional.of(
                  Arrays.stream(type.getDeclaredFields())
                      .filter(field -> !Members.isStatic(field))
                      .map(ReflectiveAccess::to)
                      .collect(Collectors.toList()))
              : Optional.empty();
        }
      };

  private KeyText() {}

  public static String of(@Nullable Object value, String source) {
    if (value instanceof String) {
      return (String) value;
    }
    return value instanceof Long || value instanceof Integer
        ? value.toString()
        : of(value, source, 0);
  }

  /** The text of a value that has a fixed format and no parts; else null. */
  public static @Nullable String scalar(Object value) {
    if (value instanceof CharSequence
        || value instanceof Boolean
        || value instanceof Character
        || value instanceof UUID) {
      return value.toString();
    } else if (value instanceof Number && NumberText.supports(value)) {
      return NumberText.of((Number) value);
    } else if (value instanceof Enum) {
      return ((Enum<?>) value).name();
    } else if (value instanceof Date) {
      // The SQL date and time of day are local by definition, and have no instant.
      String type = value.getClass().getName();
      boolean local = type.equals("java.sql.Date") || type.equals("java.sql.Time");
      return local ? value.toString() : ((Date) value).toInstant().toString();
    } else if (value instanceof Calendar) {
      return ((Calendar) value).toInstant().toString();
    } else if (value instanceof ZonedDateTime) {
      return ((ZonedDateTime) value).toInstant().toString();
    } else if (value instanceof OffsetDateTime) {
      return ((OffsetDateTime) value).toInstant().toString();
    } else if (value instanceof TimeZone) {
      return ((TimeZone) value).getID();
    } else if (value instanceof char[]) {
      return new String((char[]) value);
    }
    return value instanceof Class ? ((Class<?>) value).getName() : null;
  }

  private static String of(@Nullable Object wrapped, String source, int depth) {
    Object value = JavaTypes.unwrap(wrapped);
    if (value == null) {
      throw new KeyException(
          "'"
              + source
              + (depth > 0 ? "' contains a null" : wrapped == null ? "' is null" : "' is empty"));
    } else if (depth > MAX_DEPTH) {
      throw new KeyException(
          "'" + source + "' contains itself, or is nested over " + MAX_DEPTH + " deep");
    }
    String text = value instanceof byte[] ? Sha256.hex((byte[]) value) : scalar(value);
    if (text == null) {
      String composite = composite(value, source, depth + 1);
      if (composite != null) {
        return composite;
      }
      text = IdentityChecks.ownText(value, source);
    }
    return depth == 0 ? text : escape(text, "%,=[]");
  }

  private static @Nullable String composite(Object value, String source, int depth) {
    List<String> items = new ArrayList<>();
    if (value instanceof Map) {
      ((Map<?, ?>) value)
          .forEach((k, v) -> items.add(of(k, source, depth) + '=' + of(v, source, depth)));
      Collections.sort(items);
    } else if (value instanceof Collection || value.getClass().isArray()) {
      JavaTypes.elements(value).forEach(element -> items.add(of(element, source, depth)));
      if (!JavaTypes.isOrdered(value)) {
        Collections.sort(items);
      }
    } else {
      return COMPONENTS
          .get(value.getClass())
          .map(fields -> record(value, fields, source, depth))
          .orElse(null);
    }
    return '[' + String.join(",", items) + ']';
  }

  private static String record(Object value, List<Field> fields, String source, int depth) {
    List<String> items = new ArrayList<>();
    for (Field field : fields) {
      items.add(field.getName() + '=' + of(Members.read(field, value), source, depth));
    }
    return value.getClass().getSimpleName() + '[' + String.join(", ", items) + ']';
  }

  /** Percent-encodes the {@code reserved} characters, which are ASCII. */
  public static String escape(String text, String reserved) {
    String escaped = text;
    for (int i = 0; i < reserved.length(); i++) {
      char c = reserved.charAt(i);
      if (escaped.indexOf(c) >= 0) {
        escaped =
            escaped.replace(
                String.valueOf(c), '%' + Integer.toHexString(c).toUpperCase(Locale.ROOT));
      }
    }
    return escaped;
  }
}
