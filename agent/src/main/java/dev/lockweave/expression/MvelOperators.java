package dev.lockweave.expression;

import dev.lockweave.key.JavaTypes;
import dev.lockweave.key.KeyException;
import dev.lockweave.key.NumberText;
import dev.lockweave.key.Sequences;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.mvel2.DataConversion;
import org.mvel2.compiler.BlankLiteral;
import org.mvel2.math.MathProcessor;
import org.mvel2.util.ParseTools;
import org.mvel2.util.Soundex;

/**
 * The operators and conversions that the checked subset delegates to MVEL, on operands that are
 * already checked. MVEL is loaded only when one of them is reached.
 */
final class MvelOperators {
  private MvelOperators() {}

  static Object apply(Operator operator, Object a, Object b) {
    switch (operator) {
      case PLUS:
        return calculate(a, org.mvel2.Operator.ADD, b);
      case MINUS:
        return calculate(a, org.mvel2.Operator.SUB, b);
      case TIMES:
        return calculate(a, org.mvel2.Operator.MULT, b);
      case DIVIDE:
        return calculate(a, org.mvel2.Operator.DIV, b);
      case REMAINDER:
        return calculate(a, org.mvel2.Operator.MOD, b);
      case POWER:
        return calculate(a, org.mvel2.Operator.POWER, b);
      case CONTAINS:
        return contains(a, b);
      case SOUNDS_LIKE:
        return Objects.equals(
            Soundex.soundex(ValueComparison.text(a)), Soundex.soundex(ValueComparison.text(b)));
      case SIMILARITY:
        return ParseTools.similarity(ValueComparison.text(a), ValueComparison.text(b));
      default:
        throw new KeyException("bit operators take whole numbers only");
    }
  }

  private static Object calculate(Object a, int operator, Object b) {
    boolean decimal = a instanceof BigDecimal || b instanceof BigDecimal;
    return decimal
        ? MathProcessor.doOperations(decimal(a), operator, decimal(b))
        : MathProcessor.doOperations(a, operator, b);
  }

  private static BigDecimal decimal(Object number) {
    return new BigDecimal(NumberText.of((Number) number));
  }

  private static boolean contains(Object whole, Object part) {
    if (whole instanceof CharSequence) {
      return whole.toString().contains(ValueComparison.text(part));
    } else if (whole instanceof Map) {
      return ((Map<?, ?>) whole).containsKey(part);
    } else if (!JavaTypes.isSequence(whole.getClass())) {
      throw new KeyException(
          "'contains' needs text, a collection, an array or a map, not "
              + JavaTypes.describe(whole));
    }
    // MVEL would not find a long among ints, or an enum among names.
    for (Object element : Sequences.elementsOf(whole, "contains")) {
      if (ValueComparison.equal(
          ExactKeyNode.requireConstant(element), part, ExpressionDialect.MVEL)) {
        return true;
      }
    }
    return false;
  }

  static boolean isEmpty(@Nullable Object value) {
    // MVEL would first print the whole collection.
    if (value instanceof Collection) {
      return ((Collection<?>) value).isEmpty();
    }
    return BlankLiteral.INSTANCE.equals(value);
  }

  /**
   * Only text and numbers are converted, since MVEL would turn other objects into identity text.
   */
  static boolean canConvert(@Nullable Object value, Class<?> to) {
    boolean plain =
        value instanceof String || value instanceof Number || value instanceof Character;
    return value != null && plain && DataConversion.canConvert(to, value.getClass());
  }

  static Object convert(Object value, Class<?> to) {
    return DataConversion.convert(value, to);
  }
}
