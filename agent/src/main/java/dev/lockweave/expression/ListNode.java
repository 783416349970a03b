package dev.lockweave.expression;

import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** {@code [from, to]}. */
final class ListNode extends SyntaxNode {
  private final List<SyntaxNode> items;

  ListNode(String source, List<SyntaxNode> items) {
    super(source);
    this.items = items;
  }

  @Override
  Evaluator bind(Scope scope) {
    Evaluator[] evaluators = bindAll(items, scope);
    return (self, args) -> new ArrayList<>(Arrays.asList(evaluateAll(evaluators, self, args)));
  }

  @Override
  Type checkType(Scope scope, ExpressionChecker checker) {
    items.forEach(item -> item.checkType(scope, checker));
    return ArrayList.class;
  }
}
