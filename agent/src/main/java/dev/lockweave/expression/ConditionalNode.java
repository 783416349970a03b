package dev.lockweave.expression;

import java.lang.reflect.Type;

/** {@code condition ? then : otherwise}. */
final class ConditionalNode extends SyntaxNode {
  private final SyntaxNode condition;
  private final SyntaxNode then;
  private final SyntaxNode otherwise;

  ConditionalNode(String source, SyntaxNode condition, SyntaxNode then, SyntaxNode otherwise) {
    super(source);
    this.condition = condition;
    this.then = then;
    this.otherwise = otherwise;
  }

  @Override
  Evaluator bind(Scope scope) {
    Evaluator test = condition.bind(scope);
    Evaluator a = then.bind(scope);
    Evaluator b = otherwise.bind(scope);
    return (self, args) ->
        (condition.requireBoolean(test.evaluate(self, args)) ? a : b).evaluate(self, args);
  }

  @Override
  Type checkType(Scope scope, ExpressionChecker checker) {
    checker.expect(condition, condition.checkType(scope, checker), Boolean.class);
    Type a = then.checkType(scope, checker);
    return a.equals(otherwise.checkType(scope, checker)) ? a : Object.class;
  }
}
