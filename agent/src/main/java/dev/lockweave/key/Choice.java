package dev.lockweave.key;

import java.lang.reflect.Type;

/** {@code condition ? then : otherwise}. */
final class Choice extends SyntaxNode {
  private final SyntaxNode condition;
  private final SyntaxNode then;
  private final SyntaxNode otherwise;

  Choice(String source, SyntaxNode condition, SyntaxNode then, SyntaxNode otherwise) {
    super(source);
    this.condition = condition;
    this.then = then;
    this.otherwise = otherwise;
  }

  @Override
  Term bind(Scope scope) {
    Term test = condition.bind(scope);
    Term a = then.bind(scope);
    Term b = otherwise.bind(scope);
    return (self, args) -> (condition.truth(test.of(self, args)) ? a : b).of(self, args);
  }

  @Override
  Type inspect(Scope scope, ExpressionChecker inspection) {
    inspection.expect(condition, condition.inspect(scope, inspection), Boolean.class);
    Type a = then.inspect(scope, inspection);
    return a.equals(otherwise.inspect(scope, inspection)) ? a : Object.class;
  }
}
