package dev.lockweave.key;

import org.jspecify.annotations.Nullable;

/** An expression cannot be parsed, or a call's key cannot be computed. */
public final class KeyException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public KeyException(String message) {
    super(message);
  }

  public KeyException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  /**
   * Says where {@code failure} happened. The cause is only ever the application's own exception.
   */
  public static KeyException in(String place, Throwable failure) {
    return failure instanceof KeyException
        ? new KeyException(place + ": " + failure.getMessage(), failure.getCause())
        : new KeyException(place + ": " + failure, failure);
  }
}
