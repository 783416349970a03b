package dev.lockweave.key;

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
final class ExactText extends SyntaxNode {
  private final Function<Scope, Term> binder;
  private final Consumer<ExpressionChecker> inspector;

  private ExactText(
      String source, Function<Scope, Term> binder, Consumer<ExpressionChecker> inspector) {
    super(source);
    this.binder = binder;
    this.inspector = inspector;
  }

  /** {@code converted}: as {@code getValue(context, String.class)}, not {@code "" + getValue}. */
  static ExactText ofSpel(String text, boolean converted) {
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

  static ExactText ofExpression(Expression expression) {
    SyntaxNode root = expression.root;
    return of(
        "eval",
        root,
        ExpressionDialect.MVEL,
        value -> SpelText.printed(root.present(value), root.source));
  }

  static ExactText ofUser() {
    return ofExpression(User.CURRENT);
  }

  static ExactText ofOwner(String name, Function<Class<?>, String> spelling) {
    return new ExactText(
        '<' + name + '>',
        scope -> new Literal(name, spelling.apply(scope.signature.owner)).bind(scope),
        inspection -> {});
  }

  private static ExactText of(
      String function,
      SyntaxNode root,
      ExpressionDialect dialect,
      Function<@Nullable Object, String> printer) {
    return new ExactText(
        '<' + function + ' ' + root.source + '>',
        scope -> {
          Term term = root.bind(new Scope(scope.signature, dialect));
          return (self, args) -> printer.apply(term.of(self, args));
        },
        inspection -> inspection.printed(root, dialect));
  }

  /** Joins constants and other exact texts. */
  static ExactText join(String separator, List<?> items) {
    List<SyntaxNode> nodes = new ArrayList<>();
    for (Object item : items) {
      if (item instanceof List) {
        throw new KeyException("a list needs a separator, as in join(':', spel(keys))");
      }
      String constant = item instanceof ExactText ? "" : SpelText.printed(item, "the key");
      nodes.add(item instanceof ExactText ? (ExactText) item : new Literal(constant, constant));
    }
    return new ExactText(
        nodes.stream().map(node -> node.source).collect(Collectors.joining(separator)),
        scope -> {
          Term[] terms = bindAll(nodes, scope);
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
                .filter(ExactText.class::isInstance)
                .forEach(node -> ((ExactText) node).inspector.accept(inspection)));
  }

  /** Refuses to let a template compute with what only a call can tell. */
  static @Nullable Object known(@Nullable Object value) {
    if (value instanceof ExactText) {
      throw new KeyException(
          ((ExactText) value).source
              + " is known only during a call, so it can only be joined to other text, in"
              + " 'exact-key'");
    }
    return value;
  }

  @Override
  Term bind(Scope scope) {
    return binder.apply(scope);
  }

  @Override
  Type inspect(Scope scope, ExpressionChecker inspection) {
    inspector.accept(inspection);
    return String.class;
  }
}
