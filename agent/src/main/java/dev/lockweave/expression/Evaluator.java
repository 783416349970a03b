package dev.lockweave.expression;

import org.jspecify.annotations.Nullable;

/** A syntax node that is bound to one method, ready to be evaluated on each call. */
interface Evaluator {
  /** Inside a projection, {@code args} ends with the current element. */
  @Nullable Object evaluate(@Nullable Object self, @Nullable Object[] args);
}
