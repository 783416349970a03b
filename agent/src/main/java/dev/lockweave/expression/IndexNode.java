package dev.lockweave.expression;

import dev.lockweave.key.JavaTypes;
import dev.lockweave.key.NumberText;
import java.lang.reflect.Array;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code args[0]}, {@code list[i]} or {@code map['key']}. */
final class IndexNode extends SyntaxNode {
  private final SyntaxNode target;
  private final SyntaxNode index;

  IndexNode(String source, SyntaxNode target, SyntaxNode index) {
    super(source);
    this.target = target;
    this.index = index;
  }

  @Override
  Evaluator bind(Scope scope) {
    int position = argumentPosition(scope);
    if (position >= 0) {
      scope.requireArgument(position, source);
      return (self, args) -> args[position];
    }
    Evaluator container = target.bindOperand(scope);
    Evaluator at = index.bindOperand(scope);
    return (self, args) ->
        read(
            target.requireNonNull(container.evaluate(self, args)),
            at.evaluate(self, args),
            scope.dialect);
  }

  private int argumentPosition(Scope scope) {
    Object literal = index instanceof LiteralNode ? ((LiteralNode) index).value : null;
    boolean ofArguments = target instanceof NameNode && ((NameNode) target).isArgumentList(scope);
    return ofArguments && literal instanceof Integer ? (Integer) literal : -1;
  }

  private @Nullable Object read(Object container, @Nullable Object at, ExpressionDialect dialect) {
    if (container instanceof Map) {
      Map<?, ?> map = (Map<?, ?>) container;
      Object value = map.get(at);
      // Spring converts the index to the map's declared key type, where it happens to know that.
      if (value == null
          && at != null
          && dialect == ExpressionDialect.SPEL
          && !map.isEmpty()
          && map.keySet().stream().noneMatch(at.getClass()::isInstance)) {
        throw index.mismatch(at, "of the type of the map's keys");
      }
      return value;
    }
    if (!(at instanceof Number) || !NumberText.isWhole(at)) {
      throw index.mismatch(at, "a whole number");
    }
    int position = Math.toIntExact(((Number) at).longValue());
    if (container instanceof List) {
      return ((List<?>) container).get(position);
    } else if (container instanceof CharSequence) {
      return String.valueOf(((CharSequence) container).charAt(position));
    } else if (container.getClass().isArray()) {
      return Array.get(container, position);
    }
    throw target.mismatch(container, "a list, an array, a map or text");
  }

  @Override
  Type checkType(Scope scope, ExpressionChecker checker) {
    int position = argumentPosition(scope);
    if (position >= 0) {
      return checker.argument(position);
    }
    index.checkType(scope, checker);
    return JavaTypes.element(target.checkType(scope, checker));
  }
}
