package dev.lockweave.key;

import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** {@code [from, to]}. */
final class InlineList extends Node {
  private final List<Node> items;

  InlineList(String source, List<Node> items) {
    super(source);
    this.items = items;
  }

  @Override
  Term bind(Scope scope) {
    Term[] terms = bindAll(items, scope);
    return (self, args) -> new ArrayList<>(Arrays.asList(evaluate(terms, self, args)));
  }

  @Override
  Type inspect(Scope scope, Inspection inspection) {
    items.forEach(item -> item.inspect(scope, inspection));
    return ArrayList.class;
  }
}
