package dev.lockweave.hold;

/**
 * A place where a call meets its rule. One call may pass several: a proxy's interceptor, an
 * override, its {@code super} method, an overload. A separate call has another method name, or
 * comes to the same place again.
 */
public final class Passage {
  private final String method;
  private final Object place;

  public Passage(String method, Object place) {
    this.method = method;
    this.place = place;
  }

  @SuppressWarnings("ReferenceEquality") // A place may be the application's object.
  boolean canFollow(Passage earlier) {
    return place != earlier.place && method.equals(earlier.method);
  }
}
