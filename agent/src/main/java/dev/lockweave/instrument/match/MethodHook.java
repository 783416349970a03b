package dev.lockweave.instrument.match;

import dev.lockweave.invocation.InterceptedCall;
import dev.lockweave.rules.MethodPattern;
import org.jspecify.annotations.Nullable;

/**
 * Something to do around a method of a library or of the application, other than taking a rule's
 * lock. The method is selected and woven like a rule's, overrides and implementations included.
 */
public interface MethodHook {
  MethodPattern method();

  /**
   * As {@link dev.lockweave.invocation.LockedMethod#enter}: null runs the body and is not told of
   * its end.
   */
  @Nullable InterceptedCall enter(@Nullable Object self, @Nullable Object[] args) throws Throwable;

  /** Whether it is a mistake for the class to lack the method, as it is when a user named it. */
  default boolean isRequired() {
    return false;
  }
}
