package dev.lockweave.expression;

import dev.lockweave.key.KeyException;
import dev.lockweave.key.KeyText;
import dev.lockweave.key.NumberText;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Two operands and the operator between them. */
final class BinaryNode extends SyntaxNode {
  private final Operator operator;
  private final SyntaxNode left;
  private final SyntaxNode right;

  BinaryNode(String source, Operator operator, SyntaxNode left, SyntaxNode right) {
    super(source);
    this.operator = operator;
    this.left = left;
    this.right = right;
  }

  @Override
  Evaluator bind(Scope scope) {
    boolean joins = operator == Operator.PLUS;
    Evaluator a = joins ? left.bind(scope) : left.bindOperand(scope);
    Evaluator b =
        joins || operator == Operator.ELVIS ? right.bind(scope) : right.bindOperand(scope);
    ExpressionDialect dialect = scope.dialect;
    switch (operator) {
      case AND:
        return (self, args) ->
            left.requireBoolean(a.evaluate(self, args))
                && right.requireBoolean(b.evaluate(self, args));
      case OR:
        return (self, args) ->
            left.requireBoolean(a.evaluate(self, args))
                || right.requireBoolean(b.evaluate(self, args));
      case ELVIS:
      case FIRST_PRESENT:
        return (self, args) -> {
          Object first = a.evaluate(self, args);
          boolean absent =
              first == null
                  || "".equals(first)
                  || (operator == Operator.FIRST_PRESENT && Boolean.FALSE.equals(first));
          return absent ? b.evaluate(self, args) : first;
        };
      case EQUAL:
      case UNEQUAL:
        boolean equal = operator == Operator.EQUAL;
        return (self, args) ->
            ValueComparison.equal(a.evaluate(self, args), b.evaluate(self, args), dialect) == equal;
      case INSTANCE_OF:
        Class<?> type = right.asClass(scope);
        if (type == null) {
          throw new KeyException("'" + right.source + "' is not a class");
        }
        return (self, args) -> type.isInstance(a.evaluate(self, args));
      case PLUS:
        return (self, args) -> plus(a.evaluate(self, args), b.evaluate(self, args), dialect);
      default:
        if (dialect == ExpressionDialect.SPEL && operator.comparesOrder()) {
          return (self, args) -> compareInSpel(a.evaluate(self, args), b.evaluate(self, args));
        }
        return (self, args) ->
            apply(
                left.requireNonNull(a.evaluate(self, args)),
                right.requireNonNull(b.evaluate(self, args)),
                dialect);
    }
  }

  /** SpEL puts null before any other value. */
  private Object compareInSpel(@Nullable Object a, @Nullable Object b) {
    return a == null || b == null
        ? ValueComparison.relate(operator, a != null, b != null)
        : ValueComparison.relate(operator, a, b);
  }

  private Object plus(@Nullable Object a, @Nullable Object b, ExpressionDialect dialect) {
    if (a instanceof Number && b instanceof Number) {
      return apply(a, b, dialect);
    }
    if (dialect == ExpressionDialect.SPEL) {
      return SpelText.converted(a, left.source).concat(SpelText.converted(b, right.source));
    }
    if (a instanceof ExactKeyNode || b instanceof ExactKeyNode) {
      return ExactKeyNode.join("", Arrays.asList(a, b));
    }
    if (a instanceof Collection && b instanceof Collection) {
      List<Object> both = new ArrayList<>((Collection<?>) a);
      both.addAll((Collection<?>) b);
      return both;
    }
    return KeyText.of(a, left.source).concat(KeyText.of(b, right.source));
  }

  private Object apply(Object a, Object b, ExpressionDialect dialect) {
    if (!operator.isArithmetic()) {
      return ValueComparison.relate(operator, a, b);
    } else if (!(a instanceof Number)) {
      throw left.mismatch(a, "a number");
    } else if (!(b instanceof Number)) {
      throw right.mismatch(b, "a number");
    } else if (NumberText.isWhole(a) && NumberText.isWhole(b)) {
      return IntegerArithmetic.apply(operator, (Number) a, (Number) b);
    } else if (dialect == ExpressionDialect.SPEL) {
      throw new KeyException("arithmetic on fractions cannot be evaluated exactly as Spring would");
    }
    return MvelOperators.apply(operator, a, b);
  }

  @Override
  Type checkType(Scope scope, ExpressionChecker checker) {
    Type a = left.checkType(scope, checker);
    Type b = right.checkType(scope, checker);
    if (operator == Operator.ELVIS || operator == Operator.FIRST_PRESENT) {
      return a.equals(b) ? a : Object.class;
    } else if (operator == Operator.SIMILARITY) {
      return Float.class;
    } else if (!operator.isArithmetic()) {
      return Boolean.class;
    } else if (operator != Operator.PLUS
        || (ExpressionChecker.is(a, Number.class) && ExpressionChecker.is(b, Number.class))) {
      checker.expect(left, a, Number.class);
      checker.expect(right, b, Number.class);
      return Number.class;
    } else if (ExpressionChecker.is(a, Collection.class)
        && ExpressionChecker.is(b, Collection.class)) {
      return a;
    }
    checker.checkPrintable(left, a);
    checker.checkPrintable(right, b);
    return a == String.class || b == String.class ? String.class : Object.class;
  }
}
