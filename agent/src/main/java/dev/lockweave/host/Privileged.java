package dev.lockweave.host;

import java.security.AccessControlContext;
import java.security.AccessController;
import java.security.PrivilegedAction;
import org.jspecify.annotations.Nullable;

/**
 * Runs the agent's code with the agent's own permissions. A security manager checks every frame of
 * a stack, so on an application's thread the agent would otherwise have only the application's.
 */
public final class Privileged {
  private static final ThreadLocal<@Nullable AccessControlContext> CALLER = new ThreadLocal<>();

  private Privileged() {}

  /** Lets a hot path skip creating the action. */
  public static boolean isNeeded() {
    return System.getSecurityManager() != null;
  }

  /** Returns and throws what the action does. The thread's JAAS subject stays visible to it. */
  public static <T, E extends Throwable> @Nullable T call(Action<T, E> action) throws E {
    if (!isNeeded()) {
      return action.run();
    }
    AccessControlContext outer = CALLER.get();
    CALLER.set(AccessController.getContext());
    try {
      return AccessController.doPrivilegedWithCombiner(unchecked(action));
    } finally {
      CALLER.set(outer);
    }
  }

  /** Inside {@link #call}: runs the application's code with no more permissions than before it. */
  public static <T, E extends Throwable> @Nullable T asCaller(Action<T, E> action) throws E {
    AccessControlContext caller = isNeeded() ? CALLER.get() : null;
    if (caller == null) {
      return action.run();
    }
    CALLER.set(null);
    try {
      return AccessController.doPrivileged(unchecked(action), caller);
    } finally {
      CALLER.set(caller);
    }
  }

  @SuppressWarnings("NullAway") // The JDK's interface has no annotations, and allows null.
  private static <T> PrivilegedAction<T> unchecked(Action<T, ?> action) {
    return () -> Privileged.<T, RuntimeException>runUnchecked(action);
  }

  @SuppressWarnings("unchecked") // The public methods declare the exception that passes through.
  private static <T, U extends Throwable> @Nullable T runUnchecked(Action<T, ?> action) throws U {
    return ((Action<T, U>) action).run();
  }

  /** Code that needs the agent's permissions. */
  public interface Action<T, E extends Throwable> {
    @Nullable T run() throws E;
  }
}
