package dev.lockweave.lock;

/**
 * A place where the agent intercepts a call. One call may pass several: a proxy's interceptor, an
 * override, its {@code super} method, an overload. A dedupe lock must let it through all of them,
 * yet turn a second call away, so this class tells the two apart.
 */
public final class InterceptionPoint {
  private final String methodName;
  private final Object place;
  private final boolean isBody;

  private InterceptionPoint(String methodName, Object place, boolean isBody) {
    this.methodName = methodName;
    this.place = place;
    this.isBody = isBody;
  }

  /** At the start of a method's body. Only the identity of {@code place} matters. */
  public static InterceptionPoint atBody(String methodName, Object place) {
    return new InterceptionPoint(methodName, place, true);
  }

  /** At an interceptor or an aspect, which the call passes before the method has begun. */
  public static InterceptionPoint atInterceptor(String methodName, Object place) {
    return new InterceptionPoint(methodName, place, false);
  }

  public boolean isBody() {
    return isBody;
  }

  /** A separate call has another method name, or comes to the same place again. */
  @SuppressWarnings("ReferenceEquality") // A place may be the application's object.
  boolean canFollow(InterceptionPoint earlier) {
    return place != earlier.place && methodName.equals(earlier.methodName);
  }
}
