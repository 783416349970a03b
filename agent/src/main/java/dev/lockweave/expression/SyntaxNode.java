package dev.lockweave.expression;

import dev.lockweave.key.JavaTypes;
import dev.lockweave.key.KeyException;
import java.lang.reflect.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A part of a parsed expression. */
abstract class SyntaxNode {
  /** The node as it was written, for messages. */
  final String source;

  SyntaxNode(String source) {
    this.source = source;
  }

  /** Resolves names, and throws if one is unknown. It runs none of the application's code. */
  abstract Evaluator bind(Scope scope);

  /** As {@link #bind}, for a node whose value is computed with, and not just joined to text. */
  final Evaluator bindOperand(Scope scope) {
    Evaluator evaluator = bind(scope);
    return scope.dialect == ExpressionDialect.TEMPLATE
        ? (self, args) -> ExactKeyNode.requireConstant(evaluator.evaluate(self, args))
        : evaluator;
  }

  /** The declared type of the node's value, or {@code Object} if only a call can tell. */
  abstract Type checkType(Scope scope, ExpressionChecker checker);

  /** The class that this node names, if it names one. */
  @Nullable Class<?> asClass(Scope scope) {
    return null;
  }

  /** The node as a package or class name, if it is a dotted name that starts with no variable. */
  @Nullable String asQualifiedName(Scope scope) {
    return null;
  }

  final Object requireNonNull(@Nullable Object value) {
    if (value == null) {
      throw new KeyException("'" + source + "' is null");
    }
    return value;
  }

  final boolean requireBoolean(@Nullable Object value) {
    if (value instanceof Boolean) {
      return (Boolean) value;
    }
    throw mismatch(value, "true or false");
  }

  final KeyException mismatch(@Nullable Object value, String wanted) {
    return new KeyException("'" + source + "' is " + JavaTypes.describe(value) + ", not " + wanted);
  }

  static Evaluator[] bindAll(List<SyntaxNode> nodes, Scope scope) {
    return nodes.stream().map(node -> node.bind(scope)).toArray(Evaluator[]::new);
  }

  static @Nullable Object[] evaluateAll(
      Evaluator[] evaluators, @Nullable Object self, @Nullable Object[] args) {
    @Nullable Object[] values = new Object[evaluators.length];
    for (int i = 0; i < evaluators.length; i++) {
      values[i] = evaluators[i].evaluate(self, args);
    }
    return values;
  }
}
