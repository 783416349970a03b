package dev.lockweave.expression;

import dev.lockweave.key.IdentityChecks;
import dev.lockweave.key.JavaTypes;
import dev.lockweave.key.Sequences;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import org.jspecify.annotations.Nullable;

/** MVEL's {@code (sku in items if count > 0)}; SpEL's {@code items.![sku]} and {@code .?[...]}. */
final class ProjectionNode extends SyntaxNode {
  private final SyntaxNode items;
  private final SyntaxNode result;
  private final @Nullable SyntaxNode filter;
  private final boolean argumentsWithoutHash;

  ProjectionNode(
      String source,
      SyntaxNode items,
      SyntaxNode result,
      @Nullable SyntaxNode filter,
      boolean argumentsWithoutHash) {
    super(source);
    this.items = items;
    this.result = result;
    this.filter = filter;
    this.argumentsWithoutHash = argumentsWithoutHash;
  }

  @Override
  Evaluator bind(Scope scope) {
    Scope inner = scope.inProjection(argumentsWithoutHash);
    SyntaxNode condition = filter == null ? new LiteralNode("true", true) : filter;
    Evaluator sequence = items.bind(scope);
    Evaluator kept = condition.bind(inner);
    Evaluator mapped = result.bind(inner);
    return (self, args) -> {
      Object value = items.requireNonNull(sequence.evaluate(self, args));
      if (!JavaTypes.isSequence(value.getClass())) {
        throw items.mismatch(value, "a collection or an array");
      }
      if (scope.dialect == ExpressionDialect.SPEL) {
        IdentityChecks.checkOrder(value, items.source);
      }
      @Nullable Object[] withElement = Arrays.copyOf(args, args.length + 1, Object[].class);
      // Projecting a set gives a set, so that the key does not depend on iteration order.
      Collection<@Nullable Object> results =
          JavaTypes.isOrdered(value) || scope.dialect == ExpressionDialect.SPEL
              ? new ArrayList<>()
              : new LinkedHashSet<>();
      for (Object element : Sequences.elementsOf(value, items.source)) {
        withElement[args.length] = element;
        if (condition.requireBoolean(kept.evaluate(self, withElement))) {
          results.add(mapped.evaluate(self, withElement));
        }
      }
      return results;
    };
  }

  @Override
  Type checkType(Scope scope, ExpressionChecker checker) {
    Scope inner = scope.inProjection(argumentsWithoutHash);
    Type sequence = items.checkType(scope, checker);
    checker.checkRepeatable(items, sequence);
    ExpressionChecker ofElement = checker.ofElement(JavaTypes.element(sequence));
    if (filter != null) {
      ofElement.expect(filter, filter.checkType(inner, ofElement), Boolean.class);
    }
    result.checkType(inner, ofElement);
    return Collection.class;
  }
}
