package dev.lockweave.key;

import java.lang.reflect.Type;

/** {@code condition ? then : otherwise}. */
final class Choice extends Node {
  private final Node condition;
  private final Node then;
  private final Node otherwise;

  Choice(String source, Node condition, Node then, Node otherwise) {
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
  Type inspect(Scope scope, Inspection inspection) {
    inspection.expect(condition, condition.inspect(scope, inspection), Boolean.class);
    Type a = then.inspect(scope, inspection);
    return a.equals(otherwise.inspect(scope, inspection)) ? a : Object.class;
  }
}
