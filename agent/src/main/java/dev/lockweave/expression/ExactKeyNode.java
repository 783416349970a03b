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
 * Part or all of an {@code exact-key}, formatted as the replaced aspect formats it. Filling a
 * {@link Template} creates these nodes, and each call then evaluates them to text.
 */
final class ExactKeyNode extends SyntaxNode {
  private final Function<Scope, Evaluator> binder;
  private final Consumer<ExpressionChecker> typeCheck;

  private ExactKeyNode(
      String source, Function<Scope, Evaluator> binder, Consumer<ExpressionChecker> typeCheck) {
    super(source);
    this.binder = binder;
    this.typeCheck = typeCheck;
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
        value -> SpelText.printed(root.requireNonNull(value), root.source));
  }

  static ExactKeyNode ofUser() {
    return ofExpression(UserNode.CURRENT);
  }

  static ExactKeyNode ofOwner(String name, Function<Class<?>, String> spelling) {
    return new ExactKeyNode(
        '<' + name + '>',
        scope ->
            new LiteralNode(name, withoutSuffix(spelling.apply(scope.signature.owner))).bind(scope),
        checker -> {});
  }

  /** The JVM ends the name of a hidden class with a slash and an address. */
  private static String withoutSuffix(String className) {
    return className.replaceFirst("/.*", "");
  }

  private static ExactKeyNode of(
      String function,
      SyntaxNode root,
      ExpressionDialect dialect,
      Function<@Nullable Object, String> printer) {
    return new ExactKeyNode(
        '<' + function + ' ' + root.source + '>',
        scope -> {
          Evaluator evaluator = root.bind(new Scope(scope.signature, dialect));
          return (self, args) -> printer.apply(evaluator.evaluate(self, args));
        },
        checker -> checker.checkPrintable(root, dialect));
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
          Evaluator[] evaluators = bindAll(nodes, scope);
          return (self, args) -> {
            StringBuilder text = new StringBuilder(64);
            for (int i = 0; i < evaluators.length; i++) {
              text.append(i == 0 ? "" : separator).append(evaluators[i].evaluate(self, args));
            }
            return text.toString();
          };
        },
        checker ->
            nodes.stream()
                .filter(ExactKeyNode.class::isInstance)
                .forEach(node -> ((ExactKeyNode) node).typeCheck.accept(checker)));
  }

  /**
   * Throws if the value is only known during a call, since a template is filled before any call.
   */
  static @Nullable Object requireConstant(@Nullable Object value) {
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
  Type checkType(Scope scope, ExpressionChecker checker) {
    typeCheck.accept(checker);
    return String.class;
  }
}
