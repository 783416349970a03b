package dev.lockweave.expression;

import dev.lockweave.key.JavaTypes;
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
  private final boolean bareArguments;

  ProjectionNode(
      String source,
      SyntaxNode items,
      SyntaxNode result,
      @Nullable SyntaxNode filter,
      boolean bareArguments) {
    super(source);
    this.items = items;
    this.result = result;
    this.filter = filter;
    this.bareArguments = bareArguments;
  }

  @Override
  Evaluator bind(Scope scope) {
    Scope inner = scope.inProjection(bareArguments);
    SyntaxNode condition = filter == null ? new LiteralNode("true", true) : filter;
    Evaluator sequence = items.bind(scope);
    Evaluator kept = condition.bind(inner);
    Evaluator mapped = result.bind(inner);
    return (self, args) -> {
      Object value = items.present(sequence.of(self, args));
      if (!JavaTypes.isSequence(value.getClass())) {
        throw items.mismatch(value, "a collection or an array");
      }
      @Nullable Object[] withElement = Arrays.copyOf(args, args.length + 1, Object[].class);
      // The results of a set have no order either.
      Collection<@Nullable Object> results =
          JavaTypes.isOrdered(value) || scope.dialect == ExpressionDialect.SPEL
              ? new ArrayList<>()
              : new LinkedHashSet<>();
      for (Object element : JavaTypes.elements(value)) {
        withElement[args.length] = element;
        if (condition.truth(kept.of(self, withElement))) {
          results.add(mapped.of(self, withElement));
        }
      }
      return results;
    };
  }

  @Override
  Type inspect(Scope scope, ExpressionChecker inspection) {
    Scope inner = scope.inProjection(bareArguments);
    ExpressionChecker ofElement =
        inspection.ofElement(JavaTypes.element(items.inspect(scope, inspection)));
    if (filter != null) {
      ofElement.expect(filter, filter.inspect(inner, ofElement), Boolean.class);
    }
    result.inspect(inner, ofElement);
    return Collection.class;
  }
}
