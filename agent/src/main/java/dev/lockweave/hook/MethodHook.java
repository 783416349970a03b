package dev.lockweave.hook;

import org.jspecify.annotations.Nullable;

/**
 * Code that runs around a method of a library or of the application. The method is matched and
 * woven like a rule's, with its overrides and implementations. Lambdas, generated proxies, native
 * methods and the JDK's own method bodies are left out.
 */
public interface MethodHook {
  /** The method, spelt as in a rule: {@code java.sql.Connection#setAutoCommit(boolean)}. */
  String method();

  /**
   * Called before the method's body. If this throws, the body does not run.
   *
   * @return what to call when the method ends, or null to run the body and do nothing more
   */
  @Nullable InterceptedCall enter(@Nullable Object self, @Nullable Object[] args) throws Throwable;

  /** Whether a missing or unweavable method is an error, as it is when a user named the method. */
  default boolean isRequired() {
    return false;
  }

  /**
   * Whether {@link #enter} may take a rule's lock. A detach has to wait for such calls, so they are
   * counted, which costs a few nanoseconds each.
   */
  default boolean takesLocks() {
    return true;
  }

  /** False for a class whose implementation of the method is of no interest, and stays unwoven. */
  default boolean appliesTo(String className) {
    return true;
  }

  /**
   * A hook that takes no locks.
   *
   * @param exceptPackages the beginnings of the names of classes to leave unwoven
   */
  static MethodHook of(String method, EntryHandler handler, String... exceptPackages) {
    return new MethodHook() {
      @Override
      public String method() {
        return method;
      }

      @Override
      public boolean takesLocks() {
        return false;
      }

      @Override
      public boolean appliesTo(String className) {
        for (String prefix : exceptPackages) {
          if (className.startsWith(prefix)) {
            return false;
          }
        }
        return true;
      }

      @Override
      public @Nullable InterceptedCall enter(@Nullable Object self, @Nullable Object[] args)
          throws Throwable {
        return handler.enter(self, args);
      }
    };
  }

  /** {@link MethodHook#enter} as a lambda. */
  interface EntryHandler {
    @Nullable InterceptedCall enter(@Nullable Object self, @Nullable Object[] args)
        throws Throwable;
  }
}
