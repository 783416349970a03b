package dev.lockweave.async;

import org.jspecify.annotations.Nullable;

/** Work that a method has started, and that may go on after the method has returned. */
public interface AsyncWork {
  /** Whether the work has ended already, so that there is nothing to follow. */
  default boolean isDone() {
    return false;
  }

  /** Only meaningful once {@link #isDone}. */
  default boolean hasFailed() {
    return false;
  }

  /**
   * Tells the listener when the work ends, if possible before the method's caller learns of it.
   *
   * @return what the method is to return: {@code result}, or a stand-in of the declared type
   */
  @Nullable Object follow(
      CompletionListener listener, @Nullable Object result, Class<?> declaredType);
}
