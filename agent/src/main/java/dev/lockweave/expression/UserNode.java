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

  /** Gives null for every way of saying "nobody", so that none of them becomes a shared key. */
  @Override
  Evaluator bind(Scope scope) {
    MethodSignature signature = scope.signature;
    Evaluator user = expression(signature).term(signature.withoutUser());
    return (self, args) -> {
      Object value = JavaTypes.unwrap(user.of(self, args));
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
  Type inspect(Scope scope, ExpressionChecker inspection) {
    Scope own = new Scope(scope.signature.withoutUser(), ExpressionDialect.MVEL);
    return JavaTypes.unwrap(expression(scope.signature).root.inspect(own, inspection));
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
