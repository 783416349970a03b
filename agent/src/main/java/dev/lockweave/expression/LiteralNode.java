package dev.lockweave.expression;

import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/** Text, a number, a boolean or null. */
final class LiteralNode extends SyntaxNode {
  final @Nullable Object value;

  LiteralNode(String source, @Nullable Object value) {
    super(source);
    this.value = value;
  }

  @Override
  Evaluator bind(Scope scope) {
    return (self, args) -> value;
  }

  @Override
  Type checkType(Scope scope, ExpressionChecker checker) {
    return value == null ? Object.class : value.getClass();
  }
}
