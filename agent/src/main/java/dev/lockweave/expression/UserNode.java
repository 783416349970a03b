package dev.lockweave.expression;

import dev.lockweave.key.JavaTypes;
import dev.lockweave.key.KeyException;
import dev.lockweave.key.KeyText;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/** The rules file's {@code user}. */
final class UserNode extends SyntaxNode {
  /** The user, even in a method that has an argument of that name. */
  static final Expression CURRENT = new Expression("user", new UserNode());

  private UserNode() {
    super("user");
  }

  /**
   * A blank text or an empty {@code Optional} becomes null, so that anonymous callers do not share
   * a key.
   */
  @Override
  Evaluator bind(Scope scope) {
    MethodSignature signature = scope.signature;
    Evaluator user = expression(signature).evaluator(signature.withoutUser());
    return (self, args) -> {
      Object value = JavaTypes.unwrap(user.evaluate(self, args));
      return value instanceof CharSequence && value.toString().trim().isEmpty() ? null : value;
    };
  }

  /** The user as part of a key. */
  static String text(@Nullable Object user) {
    if (user == null) {
      throw new KeyException("there is no current user: 'user' is null or blank");
    }
    return KeyText.of(user, "user");
  }

  @Override
  Type checkType(Scope scope, ExpressionChecker checker) {
    Scope own = new Scope(scope.signature.withoutUser(), ExpressionDialect.MVEL);
    return JavaTypes.unwrap(expression(scope.signature).root.checkType(own, checker));
  }

  private static Expression expression(MethodSignature signature) {
    if (signature.user == null) {
      throw new KeyException(
          "the rules file sets no 'user', and "
              + new Scope(signature, ExpressionDialect.MVEL).unknown("user").getMessage());
    }
    return signature.user;
  }
}
