package dev.lockweave.expression;

import dev.lockweave.key.IdentityChecks;
import dev.lockweave.key.JavaTypes;
import dev.lockweave.key.KeyException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Formats values as a Spring aspect does. A null becomes "null", because that is the key which
 * nodes with the old aspect take. An identity hash still fails the call.
 */
final class SpelText {
  private SpelText() {}

  /** As Java's own {@code +} prints it. */
  static String printed(@Nullable Object value, String source) {
    return value == null ? "null" : IdentityChecks.ownText(value, source);
  }

  /** As Spring's default conversions give it, which SpEL's {@code +} uses too. */
  static String converted(@Nullable Object value, String source) {
    if (value instanceof Enum) {
      return ((Enum<?>) value).name();
    } else if (value instanceof Optional || value instanceof java.util.Properties) {
      throw new KeyException(
          "'"
              + source
              + "' is "
              + JavaTypes.describe(value)
              + ", whose text differs between Spring's releases or runs");
    } else if (value == null || !(value instanceof Collection || value.getClass().isArray())) {
      return printed(value, source);
    }
    IdentityChecks.checkOrder(value, source);
    List<String> items = new ArrayList<>();
    for (Object element : JavaTypes.elements(value)) {
      if (element != null && !isPlain(element)) {
        throw new KeyException(
            "'"
                + source
                + "' holds "
                + JavaTypes.describe(element)
                + ", which Spring spells by the declared type, or not at all");
      }
      items.add(converted(element, source));
    }
    return String.join(",", items);
  }

  private static boolean isPlain(Object value) {
    return Stream.of(
            CharSequence.class,
            Number.class,
            Character.class,
            Boolean.class,
            Enum.class,
            UUID.class,
            Collection.class)
        .anyMatch(type -> type.isInstance(value));
  }
}
