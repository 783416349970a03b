package dev.lockweave.lock;

/**
 * A place where a call meets its rule. One call may pass several: a proxy's interceptor, an
 * override, its {@code super} method, an overload. A separate call has another method name, or
 * comes to the same place again.
 */
public final class InterceptionPoint {
  private final String method;
  private final Object place;
  final boolean isBody;

  /** At a body of the method. */
  public InterceptionPoint(String method, Object place) {
    this(method, place, true);
  }

  private InterceptionPoint(String method, Object place, boolean isBody) {
    this.method = method;
    this.place = place;
    this.isBody = isBody;
  }

  /** At an interceptor, which the call passes before the method has begun. */
  public static InterceptionPoint before(String method, Object place) {
    return new InterceptionPoint(method, place, false);
  }

  @SuppressWarnings("ReferenceEquality") // A place may be the application's object.
  boolean canFollow(InterceptionPoint earlier) {
    return place != earlier.place && method.equals(earlier.method);
  }
}
