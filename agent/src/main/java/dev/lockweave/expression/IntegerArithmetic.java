package dev.lockweave.expression;

import dev.lockweave.key.KeyException;
import java.math.BigInteger;
import java.util.concurrent.atomic.AtomicInteger;

/** Java's arithmetic on whole numbers. MVEL's goes through doubles, and loses a long's low bits. */
final class IntegerArithmetic {
  private static final int MAX_EXPONENT = 1024;

  private IntegerArithmetic() {}

  private static boolean isInt(Object value) {
    return value instanceof Integer
        || value instanceof Short
        || value instanceof Byte
        || value instanceof AtomicInteger;
  }

  static Number apply(Operator operator, Number a, Number b) {
    if (a instanceof BigInteger || b instanceof BigInteger || operator == Operator.POWER) {
      return big(operator, new BigInteger(a.toString()), new BigInteger(b.toString()));
    }
    boolean shift = operator.precedence == Operator.SHIFT_LEFT.precedence;
    if (!isInt(a) || !(shift || isInt(b))) {
      return longs(operator, a.longValue(), b.longValue());
    }
    long left =
        operator == Operator.SHIFT_UNSIGNED ? Integer.toUnsignedLong(a.intValue()) : a.longValue();
    return (int) longs(operator, left, shift ? b.longValue() & 31 : b.longValue());
  }

  private static long longs(Operator operator, long a, long b) {
    switch (operator) {
      case PLUS:
        return a + b;
      case MINUS:
        return a - b;
      case TIMES:
        return a * b;
      case DIVIDE:
        return a / b;
      case REMAINDER:
        return a % b;
      case BIT_AND:
        return a & b;
      case BIT_OR:
        return a | b;
      case BIT_XOR:
        return a ^ b;
      case SHIFT_LEFT:
        return a << b;
      case SHIFT_RIGHT:
        return a >> b;
      default:
        return a >>> b;
    }
  }

  private static BigInteger big(Operator operator, BigInteger a, BigInteger b) {
    switch (operator) {
      case PLUS:
        return a.add(b);
      case MINUS:
        return a.subtract(b);
      case TIMES:
        return a.multiply(b);
      case DIVIDE:
        return a.divide(b);
      case REMAINDER:
        return a.remainder(b);
      case BIT_AND:
        return a.and(b);
      case BIT_OR:
        return a.or(b);
      case BIT_XOR:
        return a.xor(b);
      case SHIFT_LEFT:
        return a.shiftLeft(exponent(b));
      case SHIFT_RIGHT:
        return a.shiftRight(exponent(b));
      case POWER:
        return a.pow(exponent(b));
      default:
        throw new KeyException("a BigInteger has no unsigned shift");
    }
  }

  private static int exponent(BigInteger value) {
    if (value.signum() < 0 || value.compareTo(BigInteger.valueOf(MAX_EXPONENT)) > 0) {
      throw new KeyException("an exponent must be from 0 to 1,024");
    }
    return value.intValue();
  }
}
