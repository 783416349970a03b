package dev.lockweave.invocation;

import dev.lockweave.hook.InterceptedCall;
import org.jspecify.annotations.Nullable;

/** A call that skips an old aspect's advice, and goes straight to what that would have wrapped. */
final class ReplacedAspectCall implements InterceptedCall {
  private final Invocation invocation;
  private final @Nullable InterceptedCall locked;

  ReplacedAspectCall(Invocation invocation, @Nullable InterceptedCall locked) {
    this.invocation = invocation;
    this.locked = locked;
  }

  @Override
  public boolean skipsBody() {
    return true;
  }

  @Override
  public @Nullable Object exit(@Nullable Object unused, @Nullable Throwable none) throws Throwable {
    if (locked == null) {
      return invocation.proceed();
    }
    Object result;
    try {
      result = locked.skipsBody() ? null : invocation.proceed();
    } catch (Throwable thrown) {
      locked.exit(null, thrown);
      throw thrown;
    }
    return locked.exit(result, null);
  }
}
