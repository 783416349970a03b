package dev.lockweave.invocation;

import org.jspecify.annotations.Nullable;

/** A call that goes past an old aspect, straight to what the aspect would have wrapped. */
final class ReplacedAspectCall implements InterceptedCall {
  private final Invocation arrival;
  private final @Nullable InterceptedCall locked;

  ReplacedAspectCall(Invocation arrival, @Nullable InterceptedCall locked) {
    this.arrival = arrival;
    this.locked = locked;
  }

  @Override
  public boolean skipsBody() {
    return true;
  }

  @Override
  public @Nullable Object exit(@Nullable Object unused, @Nullable Throwable none) throws Throwable {
    if (locked == null) {
      return arrival.body.run(arrival.self, arrival.args);
    }
    Object result;
    try {
      result = locked.skipsBody() ? null : arrival.body.run(arrival.self, arrival.args);
    } catch (Throwable thrown) {
      locked.exit(null, thrown);
      throw thrown;
    }
    return locked.exit(result, null);
  }
}
