package dev.lockweave.expression;

import dev.lockweave.key.JavaTypes;
import dev.lockweave.key.KeyException;
import dev.lockweave.key.Sequences;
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
  static final String MAP_MESSAGE = "it gives a map; add .keySet() or .values()";

  private static final int MAX_KEYS = 10_000;

  private final String prefix;
  private final Evaluator[] expressions;

  EachKeys(String prefix, List<Expression> values, MethodSignature signature) {
    this.prefix = prefix + ':';
    this.expressions =
        values.stream()
            .map(each -> each.bind(signature, value -> keys(value, each.text)))
            .toArray(Evaluator[]::new);
  }

  /** A {@code byte[]} or {@code char[]} counts as one value. */
  static boolean hasSeveralValues(Class<?> type) {
    return JavaTypes.isSequence(type) && type != byte[].class && type != char[].class;
  }

  private List<String> keys(@Nullable Object wrapped, String source) {
    Object value = JavaTypes.unwrap(wrapped);
    if (value instanceof Map) {
      throw new KeyException(MAP_MESSAGE);
    }
    if (value == null || !hasSeveralValues(value.getClass())) {
      return Collections.singletonList(prefix + PartKeys.part(wrapped, source, false));
    }
    List<String> keys = new ArrayList<>();
    for (Object element : Sequences.elementsOf(value, source)) {
      if (element == null) {
        throw new KeyException("'" + source + "' contains a null");
      }
      keys.add(prefix + PartKeys.part(element, source, false));
      checkCount(keys.size());
    }
    return Collections.unmodifiableList(keys);
  }

  @Override
  public List<String> of(@Nullable Object self, @Nullable Object[] args) {
    Set<String> keys = new TreeSet<>();
    int count = 0;
    for (Evaluator expression : expressions) {
      for (Object key : (List<?>) Objects.requireNonNull(expression.evaluate(self, args))) {
        keys.add((String) key);
        checkCount(++count);
      }
    }
    return new ArrayList<>(keys);
  }

  private static void checkCount(int count) {
    if (count > MAX_KEYS) {
      throw new KeyException(
          "'each' gives more than 10,000 values, the most that one call may lock. Split the call,"
              + " or lock something coarser with 'key'");
    }
  }
}
