package dev.lockweave.invocation;

import org.jspecify.annotations.Nullable;

/** One call of a selected method, from its entry to its exit. */
public interface InterceptedCall extends dev.lockweave.hook.InterceptedCall {
  /** Whether the body must not run. {@link #exit} is called either way. */
  @Override
  boolean skipsBody();

  /**
   * Returns the method's result. If the body threw, the caller rethrows, and this throws nothing
   * but the body's own exception.
   */
  @Override
  @Nullable Object exit(@Nullable Object result, @Nullable Throwable thrown) throws Throwable;
}
