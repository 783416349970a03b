package dev.lockweave.expression;

import dev.lockweave.key.KeyException;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Part or all of an adopted key, spelt as the old aspect spells it. It is what a {@link Template}
 * computes when its class loads, and in turn a node that each call evaluates to text.
 */
final class ExactKeyNode extends SyntaxNode {
  private final Function<Scope, Evaluator> binder;
  private final Consumer<ExpressionChecker> inspector;

  private ExactKeyNode(
      String source, Function<Scope, Evaluator> binder, Consumer<ExpressionChecker> inspector) {
    super(source);
    this.binder = binder;
    this.inspector = inspector;
  }

  /** {@code converted}: as {@code getValue(context, String.class)}, not {@code "" + getValue}. */
  static ExactKeyNode ofSpel(String text, boolean converted) {
    SyntaxNode root;
    try {
      root = Parser.parse(text, ExpressionDialect.SPEL);
    } catch (KeyException e) {
      throw KeyException.in("SpEL \"" + text + "\"", e);
    }
    return of(
        converted ? "spelText" : "spel",
        root,
        ExpressionDialect.SPEL,
        value -> converted ? SpelText.converted(value, text) : SpelText.printed(value, text));
  }

  static ExactKeyNode ofExpression(Expression expression) {
    SyntaxNode root = expression.root;
    return of(
        "eval",
        root,
        ExpressionDialect.MVEL,
        value -> SpelText.printed(root.present(value), root.source));
  }

  static ExactKeyNode ofUser() {
    return ofExpression(UserNode.CURRENT);
  }

  static ExactKeyNode ofOwner(String name, Function<Class<?>, String> spelling) {
    return new ExactKeyNode(
        '<' + name + '>',
        scope -> new LiteralNode(name, spelling.apply(scope.signature.owner)).bind(scope),
        inspection -> {});
  }

  private static ExactKeyNode of(
      String function,
      SyntaxNode root,
      ExpressionDialect dialect,
      Function<@Nullable Object, String> printer) {
    return new ExactKeyNode(
        '<' + function + ' ' + root.source + '>',
        scope -> {
          Evaluator term = root.bind(new Scope(scope.signature, dialect));
          return (self, args) -> printer.apply(term.of(self, args));
        },
        inspection -> inspection.printed(root, dialect));
  }

  /** Joins constants and other exact texts. */
  static ExactKeyNode join(String separator, List<?> items) {
    List<SyntaxNode> nodes = new ArrayList<>();
    for (Object item : items) {
      if (item instanceof List) {
        throw new KeyException("a list needs a separator, as in join(':', spel(keys))");
      }
      String constant = item instanceof ExactKeyNode ? "" : SpelText.printed(item, "the key");
      nodes.add(
          item instanceof ExactKeyNode ? (ExactKeyNode) item : new LiteralNode(constant, constant));
    }
    return new ExactKeyNode(
        nodes.stream().map(node -> node.source).collect(Collectors.joining(separator)),
        scope -> {
          Evaluator[] terms = bindAll(nodes, scope);
          return (self, args) -> {
            StringBuilder text = new StringBuilder(64);
            for (int i = 0; i < terms.length; i++) {
              text.append(i == 0 ? "" : separator).append(terms[i].of(self, args));
            }
            return text.toString();
          };
        },
        inspection ->
            nodes.stream()
                .filter(ExactKeyNode.class::isInstance)
                .forEach(node -> ((ExactKeyNode) node).inspector.accept(inspection)));
  }

  /** Refuses to let a template compute with what only a call can tell. */
  static @Nullable Object known(@Nullable Object value) {
    if (value instanceof ExactKeyNode) {
      throw new KeyException(
          ((ExactKeyNode) value).source
              + " is known only during a call, so it can only be joined to other text, in"
              + " 'exact-key'");
    }
    return value;
  }

  @Override
  Evaluator bind(Scope scope) {
    return binder.apply(scope);
  }

  @Override
  Type inspect(Scope scope, ExpressionChecker inspection) {
    inspector.accept(inspection);
    return String.class;
  }
}
