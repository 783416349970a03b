package dev.lockweave.key;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** A number's text, which depends on its value alone: not its type, its scale or the JDK. */
public final class NumberText {
  private static final int MAX_PLAIN_SCALE = 400;

  private NumberText() {}

  public static boolean supports(Object value) {
    return isWhole(value)
        || value instanceof BigDecimal
        || value instanceof Double
        || value instanceof Float;
  }

  public static boolean isWhole(Object value) {
    return value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte
        || value instanceof BigInteger
        || value instanceof AtomicLong
        || value instanceof AtomicInteger;
  }

  public static String of(Number number) {
    if (number instanceof BigDecimal) {
      return decimal((BigDecimal) number);
    }
    boolean binary = number instanceof Double || number instanceof Float;
    return binary && Double.isFinite(number.doubleValue())
        ? decimal(shortest(number))
        : number.toString();
  }

  private static String decimal(BigDecimal number) {
    BigDecimal stripped = number.signum() == 0 ? BigDecimal.ZERO : number.stripTrailingZeros();
    // Written out, 1E+999999999 would take a gigabyte.
    return Math.abs((long) stripped.scale()) > MAX_PLAIN_SCALE
        ? stripped.toString()
        : stripped.toPlainString();
  }

  /** Java 19 changed the digits that {@code Double.toString} gives for some values. */
  private static BigDecimal shortest(Number number) {
    boolean single = number instanceof Float;
    double value = number.doubleValue();
    int safeDigits = single ? 6 : 15;
    BigDecimal printed = new BigDecimal(number.toString());
    boolean normal = Math.abs(value) >= (single ? Float.MIN_NORMAL : Double.MIN_NORMAL);
    if (normal && printed.precision() <= safeDigits) {
      // No other decimal this short reads back as the value.
      return printed;
    }
    BigDecimal exact = new BigDecimal(value);
    for (int digits = safeDigits; ; digits++) {
      BigDecimal rounded = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
      String text = rounded.toString();
      if ((single ? Float.parseFloat(text) : Double.parseDouble(text)) == value) {
        return rounded;
      }
    }
  }
}
