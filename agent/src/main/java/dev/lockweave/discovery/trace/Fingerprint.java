package dev.lockweave.discovery.trace;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A value as one {@code long}, so that a trace keeps none of the application's objects alive. A
 * whole number is its own fingerprint, whatever its type and also as text. Others are hashed.
 */
public final class Fingerprint {
  /** For null, and for values that are not compared, such as timestamps and streams. */
  public static final long NONE = Long.MIN_VALUE;

  private static final long TAG_MASK = 0xffL << 56;
  private static final long TEXT_TAG = 0x81L << 56;
  private static final long UUID_TAG = 0x82L << 56;
  private static final long DECIMAL_TAG = 0x83L << 56;
  private static final long SMALLEST_GENERATED_NUMBER = 1L << 48;
  private static final int MAX_HASHED_LENGTH = 128;
  private static final int MAX_DIGITS = 19;
  private static final int MAX_BITS = 1_024;

  private Fingerprint() {}

  /** Runs none of the application's code. */
  public static long of(@Nullable Object value) {
    if (value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte) {
      return ((Number) value).longValue();
    } else if (value instanceof String) {
      return ofText((String) value);
    } else if (value instanceof Boolean) {
      return (Boolean) value ? 1 : 0;
    } else if (value instanceof Enum) {
      return ofText(((Enum<?>) value).name());
    } else if (value instanceof byte[] && ((byte[]) value).length == 16) {
      ByteBuffer bytes = ByteBuffer.wrap((byte[]) value);
      return of(new UUID(bytes.getLong(), bytes.getLong()));
    }
    Class<?> type = value == null ? Void.class : value.getClass();
    if (type == BigDecimal.class || type == BigInteger.class) {
      Number number = (Number) Objects.requireNonNull(value);
      return isHuge(number) ? NONE : ofNumber(number);
    } else if (type == Double.class || type == Float.class) {
      return ofNumber(Double.valueOf(String.valueOf(value)));
    }
    boolean hasStableText =
        type == UUID.class
            || type == Character.class
            || type == LocalDate.class
            || type == java.sql.Date.class;
    return hasStableText ? ofText(String.valueOf(value)) : NONE;
  }

  public static boolean isWholeNumber(long fingerprint) {
    return fingerprint > (DECIMAL_TAG | ~TAG_MASK);
  }

  /** Whether it is a number, and not one of the two that stand for false and true. */
  public static boolean isQuantity(long fingerprint) {
    return isWholeNumber(fingerprint)
        ? fingerprint != 0 && fingerprint != 1
        : (fingerprint & TAG_MASK) == DECIMAL_TAG;
  }

  /** Whether it is a UUID, or a number as long as those of a Snowflake generator. */
  public static boolean looksGenerated(long fingerprint) {
    return (fingerprint & TAG_MASK) == UUID_TAG || fingerprint >= SMALLEST_GENERATED_NUMBER;
  }

  /** Converting such a number could take the caller's thread seconds. */
  private static boolean isHuge(Number number) {
    if (number instanceof BigInteger) {
      return ((BigInteger) number).bitLength() > MAX_BITS;
    }
    BigDecimal decimal = (BigDecimal) number;
    return Math.abs((long) decimal.scale()) > MAX_BITS || isHuge(decimal.unscaledValue());
  }

  private static long ofNumber(Number number) {
    double approximate = number.doubleValue();
    boolean isWhole = approximate == Math.rint(approximate) && Math.abs(approximate) < 9e18;
    return isWhole
        ? number.longValue()
        : DECIMAL_TAG | ((Double.doubleToLongBits(approximate) * 0x9e3779b97f4a7c15L) >>> 8);
  }

  private static long ofText(String text) {
    if (isDigits(text)) {
      return new BigInteger(text).longValue();
    }
    long hash = text.length();
    for (int i = 0; i < Math.min(text.length(), MAX_HASHED_LENGTH); i++) {
      hash = (hash ^ text.charAt(i)) * 0x100000001b3L;
    }
    boolean isUuid = text.length() == 36 && text.charAt(8) == '-' && text.charAt(23) == '-';
    return (isUuid ? UUID_TAG : TEXT_TAG) | (hash & ~TAG_MASK);
  }

  /** "007" stays text, since as a key it differs from 7. */
  private static boolean isDigits(String text) {
    int length = text.length();
    if (length == 0 || length > MAX_DIGITS || (length > 1 && text.charAt(0) == '0')) {
      return false;
    }
    for (int i = 0; i < length; i++) {
      if (text.charAt(i) < '0' || text.charAt(i) > '9') {
        return false;
      }
    }
    return true;
  }
}
