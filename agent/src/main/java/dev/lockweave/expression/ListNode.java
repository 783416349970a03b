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
    Evaluator[] terms = bindAll(items, scope);
    return (self, args) -> new ArrayList<>(Arrays.asList(evaluate(terms, self, args)));
  }

  @Override
  Type inspect(Scope scope, ExpressionChecker inspection) {
    items.forEach(item -> item.inspect(scope, inspection));
    return ArrayList.class;
  }
}
