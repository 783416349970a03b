package dev.lockweave.expression;

import dev.lockweave.key.KeyException;
import dev.lockweave.key.KeyText;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A call of one of the functions that a {@link Template} has. */
final class TemplateFunctionNode extends SyntaxNode {
  private static final List<String> ONE_ARGUMENT =
      Arrays.asList("blank", "spel", "spelText", "eval", "annotated");
  private static final List<String> TWO_ARGUMENTS = Arrays.asList("join", "duration", "annotated");

  /** The longest duration that a rule takes. An aspect may write it as {@code Long.MAX_VALUE}. */
  private static final long FOREVER_MILLIS = TimeUnit.DAYS.toMillis(36_500);

  private final String name;
  private final List<SyntaxNode> arguments;

  TemplateFunctionNode(String source, String name, List<SyntaxNode> arguments) {
    super(source);
    this.name = name;
    this.arguments = arguments;
    if (!(ONE_ARGUMENT.contains(name) && arguments.size() == 1)
        && !(TWO_ARGUMENTS.contains(name) && arguments.size() == 2)) {
      throw new KeyException(
          "there is no function "
              + source
              + "; there are blank(text), spel(text), spelText(text), eval(text), join(separator,"
              + " list), duration(amount, unit) and annotated(annotation)");
    }
  }

  @Override
  Evaluator bind(Scope scope) {
    Evaluator[] evaluators = bindAll(arguments, scope);
    return (self, args) -> {
      @Nullable Object[] values = evaluateAll(evaluators, self, args);
      // A template has no 'this', so its place carries the context.
      TemplateContext context = (TemplateContext) Objects.requireNonNull(self);
      return apply(context, arguments.get(0).requireNonNull(values[0]), values[values.length - 1]);
    };
  }

  private Object apply(TemplateContext context, Object first, @Nullable Object last) {
    switch (name) {
      case "blank":
        return items(first).stream().allMatch(item -> text(item).trim().isEmpty());
      case "eval":
        return ExactKeyNode.ofExpression(Expression.parse(text(first)));
      case "annotated":
        return context
            .annotatedArguments(text(first), arguments.size() == 2 ? text(last) : null)
            .stream()
            .map(argument -> spel(context, argument))
            .collect(Collectors.toList());
      case "join":
        return ExactKeyNode.join(text(first), items(last));
      case "duration":
        // Redisson takes a negative wait for none, and a negative lease for a renewed one.
        long amount = Math.max(0, Long.parseLong(text(first)));
        return Math.min(TimeUnit.valueOf(text(last)).toMillis(amount), FOREVER_MILLIS) + "ms";
      default:
        return first instanceof List
            ? items(first).stream()
                .filter(item -> !"".equals(item))
                .map(item -> spel(context, item))
                .collect(Collectors.toList())
            : spel(context, first);
    }
  }

  private ExactKeyNode spel(TemplateContext context, @Nullable Object expression) {
    String spel = text(expression);
    try {
      ExactKeyNode node = ExactKeyNode.ofSpel(spel, name.equals("spelText"));
      context.checkVariables(spel);
      return node;
    } catch (KeyException e) {
      context.spelFailure = e.getMessage();
      throw e;
    }
  }

  private String text(@Nullable Object value) {
    return KeyText.of(ExactKeyNode.requireConstant(value), source);
  }

  private static List<?> items(@Nullable Object value) {
    return value instanceof List ? (List<?>) value : Collections.singletonList(value);
  }

  @Override
  Type checkType(Scope scope, ExpressionChecker checker) {
    return Object.class;
  }
}
