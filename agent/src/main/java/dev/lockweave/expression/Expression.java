package dev.lockweave.expression;

import dev.lockweave.key.KeyException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A parsed expression. It refers to none of the application's classes until it is bound. */
public final class Expression {
  public final String text;
  final SyntaxNode root;

  Expression(String text, SyntaxNode root) {
    this.text = text;
    this.root = root;
  }

  /** Throws a {@link KeyException} that gives the place of a syntax error. */
  public static Expression parse(String text) {
    try {
      return new Expression(text, Parser.parse(text, ExpressionDialect.MVEL));
    } catch (KeyException e) {
      throw failure(text, e);
    }
  }

  /**
   * Binds the expression to a method. If a name is unknown, the failure is reported by each call.
   */
  public BoundExpression bind(MethodSignature signature) {
    Evaluator value = bind(signature, result -> result);
    Evaluator condition = bind(signature, root::requireBoolean);
    return new BoundExpression() {
      @Override
      public @Nullable Object value(@Nullable Object self, @Nullable Object[] args) {
        return value.evaluate(self, args);
      }

      @Override
      public boolean isTrue(@Nullable Object self, @Nullable Object[] args) {
        return Boolean.TRUE.equals(condition.evaluate(self, args));
      }
    };
  }

  /**
   * Binds the expression and applies {@code finisher} to its value. A failure in either step names
   * the expression.
   */
  Evaluator bind(MethodSignature signature, Function<@Nullable Object, @Nullable Object> finisher) {
    Evaluator evaluator;
    try {
      evaluator = evaluator(signature);
    } catch (RuntimeException | LinkageError e) {
      return (self, args) -> {
        throw failure(text, e);
      };
    }
    return (self, args) -> {
      try {
        return finisher.apply(evaluator.evaluate(self, args));
      } catch (RuntimeException | LinkageError | StackOverflowError e) {
        throw failure(text, e);
      }
    };
  }

  /** Whether a rule's {@code key} is one from {@link Template#exactKey}. */
  public static boolean isExactKey(List<Expression> parts) {
    return parts.size() == 1 && parts.get(0).root instanceof ExactKeyNode;
  }

  Evaluator evaluator(MethodSignature signature) {
    return root.bind(new Scope(signature, ExpressionDialect.MVEL));
  }

  static KeyException failure(String text, Throwable cause) {
    String shown = text.length() > 200 ? text.substring(0, 200) + "..." : text;
    return KeyException.in("expression \"" + shown + "\"", cause);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Expression && text.equals(((Expression) other).text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  @Override
  public String toString() {
    return text;
  }
}
