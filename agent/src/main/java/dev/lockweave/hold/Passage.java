package dev.lockweave.hold;

/**
 * A place where a call meets its rule. One call may pass several: a proxy's interceptor, an
 * override, its {@code super} method, an overload. A separate call has another method name, or
 * comes to the same place again.
 */
public final class Passage {
  private final String method;
  private final Object place;
  final boolean isBody;

  /** At a body of the method. */
  public Passage(String method, Object place) {
    this(method, place, true);
  }

  private Passage(String method, Object place, boolean isBody) {
    this.method = method;
    this.place = place;
    this.isBody = isBody;
  }

  /** At an interceptor, which the call passes before the method has begun. */
  public static Passage before(String method, Object place) {
    return new Passage(method, place, false);
  }

  @SuppressWarnings("ReferenceEquality") // A place may be the application's object.
  boolean canFollow(Passage earlier) {
    return place != earlier.place && method.equals(earlier.method);
  }
}
