package dev.lockweave.expression;

import dev.lockweave.key.IdentityChecks;
import dev.lockweave.key.JavaTypes;
import dev.lockweave.key.KeyException;
import dev.lockweave.key.KeyText;
import dev.lockweave.key.NumberText;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Equality and order. Numbers compare by value, whatever their types. */
final class ValueComparison {
  /** MVEL's {@code empty}, which equals null, blank text, zero and whatever has no elements. */
  static final Object EMPTY = new Object();

  private ValueComparison() {}

  static boolean equal(@Nullable Object a, @Nullable Object b, ExpressionDialect dialect) {
    if (EMPTY.equals(a) || EMPTY.equals(b)) {
      return MvelOperators.isEmpty(EMPTY.equals(a) ? b : a);
    } else if (a == null || b == null) {
      return a == null && b == null;
    } else if (a instanceof Number && b instanceof Number) {
      return compare((Number) a, (Number) b) == 0;
    } else if (a instanceof CharSequence && b instanceof CharSequence) {
      return a.toString().equals(b.toString());
    } else if (dialect == ExpressionDialect.SPEL || !(a instanceof String || b instanceof String)) {
      return a.equals(b);
    }
    // As in MVEL, status == 'PAID' and id == '42' compare with what the value reads as.
    return KeyText.of(a, "==").equals(KeyText.of(b, "=="));
  }

  static Object relate(Operator operator, Object a, Object b) {
    switch (operator) {
      case LESS:
        return order(a, b) < 0;
      case AT_MOST:
        return order(a, b) <= 0;
      case GREATER:
        return order(a, b) > 0;
      case AT_LEAST:
        return order(a, b) >= 0;
      case MATCHES:
        return text(a).matches(text(b));
      default:
        return MvelOperators.apply(operator, a, b);
    }
  }

  /** A value's own text, for the operators that work on text. */
  static String text(Object value) {
    return value instanceof String ? (String) value : IdentityChecks.ownText(value, "the operand");
  }

  @SuppressWarnings("unchecked")
  private static int order(Object a, Object b) {
    if (a instanceof Number && b instanceof Number) {
      return compare((Number) a, (Number) b);
    }
    if (!(a instanceof Comparable) || (a instanceof String) != (b instanceof String)) {
      throw new KeyException(
          JavaTypes.describe(a) + " and " + JavaTypes.describe(b) + " have no order");
    }
    return ((Comparable<Object>) a).compareTo(b);
  }

  private static int compare(Number a, Number b) {
    if (fitsLong(a) && fitsLong(b)) {
      return Long.compare(a.longValue(), b.longValue());
    } else if (isExact(a) && isExact(b)) {
      return decimal(a).compareTo(decimal(b));
    }
    // Adding zero turns -0.0 into 0.0.
    return Double.compare(a.doubleValue() + 0.0, b.doubleValue() + 0.0);
  }

  private static boolean fitsLong(Number number) {
    return NumberText.isWhole(number) && !(number instanceof BigInteger);
  }

  private static boolean isExact(Number number) {
    return number instanceof BigDecimal || NumberText.isWhole(number);
  }

  private static BigDecimal decimal(Number number) {
    if (number instanceof BigDecimal) {
      return (BigDecimal) number;
    }
    return number instanceof BigInteger
        ? new BigDecimal((BigInteger) number)
        : BigDecimal.valueOf(number.longValue());
  }
}
