package dev.lockweave.expression;

import dev.lockweave.key.KeyException;
import java.lang.reflect.Type;

/** The class in {@code T(com.acme.Keys)} or after {@code new}. */
final class ClassNameNode extends SyntaxNode {
  ClassNameNode(String name) {
    super(name);
  }

  @Override
  Class<?> asClass(Scope scope) {
    Class<?> type = scope.findClass(source);
    if (type == null) {
      throw new KeyException("there is no class " + source);
    }
    return type;
  }

  @Override
  Evaluator bind(Scope scope) {
    Class<?> type = asClass(scope);
    return (self, args) -> type;
  }

  @Override
  Type checkType(Scope scope, ExpressionChecker checker) {
    return Class.class;
  }
}
