package dev.lockweave.expression;

import dev.lockweave.key.JavaTypes;
import dev.lockweave.key.KeyException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One key for each value of a rule's {@code each}, in the order in which every node takes them. */
final class EachKeys implements KeyGenerator {
  static final String MAP = "it gives a map; add .keySet() or .values()";

  private static final int MOST = 10_000;

  private final String stem;
  private final Evaluator[] expressions;

  EachKeys(String stem, List<Expression> values, MethodSignature signature) {
    this.stem = stem + ':';
    this.expressions =
        values.stream()
            .map(each -> each.bind(signature, value -> keys(value, each.text)))
            .toArray(Evaluator[]::new);
  }

  /** Bytes and characters make up one value. */
  static boolean isSpread(Class<?> type) {
    return JavaTypes.isSequence(type) && type != byte[].class && type != char[].class;
  }

  private List<String> keys(@Nullable Object wrapped, String source) {
    Object value = JavaTypes.unwrap(wrapped);
    if (value instanceof Map) {
      throw new KeyException(MAP);
    }
    if (value == null || !isSpread(value.getClass())) {
      return Collections.singletonList(stem + PartKeys.part(wrapped, source, false));
    }
    List<String> keys = new ArrayList<>();
    for (Object element : JavaTypes.elements(value)) {
      if (element == null) {
        throw new KeyException("'" + source + "' contains a null");
      }
      keys.add(stem + PartKeys.part(element, source, false));
      requireFew(keys.size());
    }
    return Collections.unmodifiableList(keys);
  }

  @Override
  public List<String> of(@Nullable Object self, @Nullable Object[] args) {
    Set<String> keys = new TreeSet<>();
    int count = 0;
    for (Evaluator expression : expressions) {
      for (Object key : (List<?>) Objects.requireNonNull(expression.of(self, args))) {
        keys.add((String) key);
        requireFew(++count);
      }
    }
    return new ArrayList<>(keys);
  }

  private static void requireFew(int count) {
    if (count > MOST) {
      throw new KeyException(
          "'each' gives more than 10,000 values, the most that one call may lock. Split the call,"
              + " or lock something coarser with 'key'");
    }
  }
}
