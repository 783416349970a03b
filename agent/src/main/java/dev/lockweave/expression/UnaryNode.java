package dev.lockweave.expression;

import dev.lockweave.key.NumberText;
import java.lang.reflect.Type;

/** A unary operator or a cast. */
final class UnaryNode extends SyntaxNode {
  enum Prefix {
    NOT,
    NEGATE,
    INVERT,
    INT,
    LONG,
    DOUBLE
  }

  private final Prefix kind;
  private final SyntaxNode operand;

  UnaryNode(String source, Prefix kind, SyntaxNode operand) {
    super(source);
    this.kind = kind;
    this.operand = operand;
  }

  @Override
  Evaluator bind(Scope scope) {
    Evaluator evaluator = operand.bind(scope);
    if (kind == Prefix.NOT) {
      return (self, args) -> !operand.requireBoolean(evaluator.evaluate(self, args));
    }
    return (self, args) -> {
      Object value = evaluator.evaluate(self, args);
      if (!(value instanceof Number)) {
        throw operand.mismatch(value, "a number");
      }
      return apply((Number) value);
    };
  }

  private Object apply(Number number) {
    switch (kind) {
      case INT:
        return number.intValue();
      case LONG:
        return number.longValue();
      case DOUBLE:
        return number.doubleValue();
      default:
        Operator operator = kind == Prefix.NEGATE ? Operator.TIMES : Operator.BIT_XOR;
        return NumberText.isWhole(number)
            ? IntegerArithmetic.apply(operator, number, -1)
            : MvelOperators.apply(operator, number, -1);
    }
  }

  @Override
  Type checkType(Scope scope, ExpressionChecker checker) {
    Class<?> type = kind == Prefix.NOT ? Boolean.class : Number.class;
    checker.expect(operand, operand.checkType(scope, checker), type);
    return type;
  }
}
