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
}
