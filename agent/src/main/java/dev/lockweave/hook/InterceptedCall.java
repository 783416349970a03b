package dev.lockweave.hook;

import org.jspecify.annotations.Nullable;

/** One call of a woven method, from its entry to its exit. */
public interface InterceptedCall {
  /** A call whose body does not run, and whose method returns {@code value}. */
  static InterceptedCall skipping(@Nullable Object value) {
    return new InterceptedCall() {
      @Override
      public boolean skipsBody() {
        return true;
      }

      @Override
      public @Nullable Object exit(@Nullable Object result, @Nullable Throwable thrown) {
        return value;
      }
    };
  }

  /** Whether the body must not run. {@link #exit} is called either way. */
  default boolean skipsBody() {
    return false;
  }

  /**
   * Returns the method's result. If the body threw, the woven code rethrows that exception, and
   * this method must not throw a different one.
   */
  @Nullable Object exit(@Nullable Object result, @Nullable Throwable thrown) throws Throwable;

  /**
   * Asked after {@link #exit} if the body threw. If it is true, the method does not rethrow, and
   * returns nothing, null or zero.
   */
  default boolean suppresses(Throwable thrown) {
    return false;
  }
}
