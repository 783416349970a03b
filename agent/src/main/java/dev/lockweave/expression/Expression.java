package dev.lockweave.expression;

import dev.lockweave.http.PostedForm;
import dev.lockweave.key.KeyException;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A parsed expression. It refers to none of the application's classes until it is bound. */
public final class Expression {
  private static final Pattern QUOTED =
      Pattern.compile("'(?:[^'\\\\]|\\\\.)*+'|\"(?:[^\"\\\\]|\\\\.)*+\"");

  private static final int MAX_SUGGESTED_LENGTH = 4000;

  public final String text;
  final SyntaxNode root;

  Expression(String text, SyntaxNode root) {
    this.text = text;
    this.root = root;
  }

  /**
   * Parses an expression of the checked subset, or a script if the text starts with {@code mvel:}.
   *
   * @throws KeyException for a syntax error
   */
  public static Expression parse(String text) {
    if (text.startsWith(MvelScriptNode.PREFIX)) {
      return parseScript(text.substring(MvelScriptNode.PREFIX.length()));
    }
    try {
      return new Expression(text, Parser.parse(text, ExpressionDialect.MVEL));
    } catch (KeyException e) {
      throw failure(
          text,
          text.length() <= MAX_SUGGESTED_LENGTH && isValidScript(text)
              ? suggestScript(text, e)
              : e);
    }
  }

  /** Parses a script that MVEL itself will run. */
  public static Expression parseScript(String script) {
    String text = MvelScriptNode.PREFIX + " " + script.trim();
    try {
      return new Expression(text, new MvelScriptNode(script.trim()));
    } catch (KeyException e) {
      throw failure(text, e);
    }
  }

  private static boolean isValidScript(String text) {
    try {
      parseScript(text);
      return true;
    } catch (KeyException invalid) {
      return false;
    }
  }

  private static KeyException suggestScript(String text, KeyException refusal) {
    String script =
        text.length() > 60
            ? "..."
            : text.replaceAll("\\s+", " ").replace("\\", "\\\\").replace("\"", "\\\"");
    return new KeyException(
        refusal.getMessage() + ". To have MVEL itself run it, write {mvel: \"" + script + "\"}");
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
      Evaluator bound = evaluator(signature);
      evaluator =
          mayReadForm()
              ? (self, args) -> PostedForm.keepWhile(() -> bound.evaluate(self, args))
              : bound;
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

  /** Whether an exact key has {@code className} or {@code simpleClassName} in it. */
  public boolean hasClassName() {
    return text.contains("<className>") || text.contains("<simpleClassName>");
  }

  /** Whether the text uses a name such as {@code user}, outside of quotes and not after a dot. */
  public boolean uses(String name) {
    return text.contains(name)
        && MvelScriptNode.mentions(QUOTED.matcher(text).replaceAll("''"), name);
  }

  /** Whether it may ask a servlet request for a parameter, and so have a posted form parsed. */
  public boolean mayReadForm() {
    return text.contains("arameter") && PostedForm.READ_BY_EXPRESSION.matcher(text).find();
  }

  Evaluator evaluator(MethodSignature signature) {
    return root.bind(new Scope(signature, ExpressionDialect.MVEL));
  }

  /** A script of several lines, as messages show it. */
  static String oneLine(String text) {
    return text.replaceAll("\\s*\\R\\s*", " ");
  }

  static KeyException failure(String text, Throwable cause) {
    String shown = text.length() > 200 ? text.substring(0, 200) + "..." : text;
    return KeyException.in("expression \"" + oneLine(shown) + "\"", cause);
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
