package dev.lockweave.key;

import dev.lockweave.host.ReflectiveAccess;
import dev.lockweave.text.Sha256;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.Buffer;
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

  /** Found by name, since a small runtime image may lack the XML module. */
  private static final ClassValue<Boolean> DOM_NODES =
      new ClassValue<Boolean>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return DigestKind.supertypeNames(type).contains(DigestKind.DOM_NODE);
        }
      };

  private final String source;
  private final SizeLimit limit;

  private KeyText(String source) {
    this.source = source;
    this.limit = new SizeLimit(source);
  }

  /** {@code source} is the expression that gave the value, for messages. */
  public static String of(@Nullable Object value, String source) {
    if (value instanceof String) {
      return (String) value;
    }
    return value instanceof Long || value instanceof Integer
        ? value.toString()
        : new KeyText(source).format(value, 0);
  }

  /** The text of a value that has a fixed format and no parts; else null. */
  static @Nullable String scalar(Object value) {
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

  private String format(@Nullable Object wrapped, int depth) {
    Object value = JavaTypes.unwrap(wrapped);
    if (value == null) {
      throw new KeyException(
          "'"
              + source
              + (depth > 0 ? "' contains a null" : wrapped == null ? "' is null" : "' is empty"));
    }
    limit.countValue(depth);
    String text = value instanceof byte[] ? Sha256.hex((byte[]) value) : scalar(value);
    if (text == null) {
      String composite = composite(value, depth + 1);
      if (composite != null) {
        return composite;
      }
      text = ownText(value);
    }
    if (depth == 0) {
      return text;
    }
    limit.countCharacters(text.length());
    return escape(text, "%,=[]");
  }

  /**
   * The text of a DOM node or a buffer is the same whatever it holds, so all calls would share it.
   */
  private String ownText(Object value) {
    if (value instanceof Buffer || DOM_NODES.get(value.getClass())) {
      throw new KeyException(
          "'"
              + source
              + "' is "
              + JavaTypes.describe(value)
              + ", whose toString() does not show its content. Use one of its properties");
    }
    return IdentityChecks.ownText(value, source);
  }

  private @Nullable String composite(Object value, int depth) {
    List<String> items = new ArrayList<>();
    if (value instanceof Map) {
      ((Map<?, ?>) value).forEach((k, v) -> items.add(format(k, depth) + '=' + format(v, depth)));
      Collections.sort(items);
    } else if (value instanceof Collection || value.getClass().isArray()) {
      JavaTypes.elements(value).forEach(element -> items.add(format(element, depth)));
      if (!JavaTypes.isOrdered(value)) {
        Collections.sort(items);
      }
    } else {
      return COMPONENTS
          .get(value.getClass())
          .map(fields -> record(value, fields, depth))
          .orElse(null);
    }
    return '[' + String.join(",", items) + ']';
  }

  private String record(Object value, List<Field> fields, int depth) {
    List<String> items = new ArrayList<>();
    for (Field field : fields) {
      items.add(field.getName() + '=' + format(Members.read(field, value), depth));
    }
    return value.getClass().getSimpleName() + '[' + String.join(", ", items) + ']';
  }

  /** The components of a record whose {@code toString()} prints them all; else none. */
  static List<Field> printedComponents(Class<?> type) {
    return COMPONENTS.get(type).orElse(Collections.emptyList());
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
