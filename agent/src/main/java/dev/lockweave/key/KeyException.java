package dev.lockweave.key;

import dev.lockweave.text.Printable;
import org.jspecify.annotations.Nullable;

/** An expression cannot be parsed, or a call's key cannot be computed. */
public final class KeyException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public KeyException(String message) {
    this(message, null);
  }

  /** The message is escaped, since it may quote an argument, as an exception's message does. */
  public KeyException(String message, @Nullable Throwable cause) {
    super(Printable.text(message), cause);
  }

  /**
   * Adds the place of a failure to its message. The cause is the application's exception, if any.
   */
  public static KeyException in(String place, Throwable failure) {
    return failure instanceof KeyException
        ? new KeyException(place + ": " + failure.getMessage(), failure.getCause())
        : new KeyException(place + ": " + failure, failure);
  }
}
