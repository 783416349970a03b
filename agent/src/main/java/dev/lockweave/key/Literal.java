package dev.lockweave.key;

import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/** Text, a number, a boolean or null. */
final class Literal extends SyntaxNode {
  final @Nullable Object value;

  Literal(String source, @Nullable Object value) {
    super(source);
    this.value = value;
  }

  @Override
  Term bind(Scope scope) {
    return (self, args) -> value;
  }

  @Override
  Type inspect(Scope scope, ExpressionChecker inspection) {
    return value == null ? Object.class : value.getClass();
  }
}
