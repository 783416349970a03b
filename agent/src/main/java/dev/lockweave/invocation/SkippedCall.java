package dev.lockweave.invocation;

import dev.lockweave.hook.InterceptedCall;
import org.jspecify.annotations.Nullable;

/** A call that was turned away, and returns a value in place of running. */
final class SkippedCall implements InterceptedCall {
  private final @Nullable Object value;

  SkippedCall(@Nullable Object value) {
    this.value = value;
  }

  @Override
  public boolean skipsBody() {
    return true;
  }

  @Override
  public @Nullable Object exit(@Nullable Object result, @Nullable Throwable thrown) {
    return value;
  }
}
