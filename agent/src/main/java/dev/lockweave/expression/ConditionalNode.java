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
    return (self, args) -> (condition.truth(test.of(self, args)) ? a : b).of(self, args);
  }

  @Override
  Type inspect(Scope scope, ExpressionChecker inspection) {
    inspection.expect(condition, condition.inspect(scope, inspection), Boolean.class);
    Type a = then.inspect(scope, inspection);
    return a.equals(otherwise.inspect(scope, inspection)) ? a : Object.class;
  }
}
