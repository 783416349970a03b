package dev.lockweave.expression;

import dev.lockweave.key.KeyException;
import org.jspecify.annotations.Nullable;

/** An expression bound to one method. Every failure is a {@link KeyException}. */
public interface BoundExpression {
  /** The expression's value, which may be null. */
  @Nullable Object value(@Nullable Object self, @Nullable Object[] args);

  /** The expression's value, which must be a boolean. */
  boolean isTrue(@Nullable Object self, @Nullable Object[] args);
}
