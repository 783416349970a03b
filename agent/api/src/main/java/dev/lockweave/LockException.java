package dev.lockweave;

/** A selected method did not run, or lost its lock while it ran. */
public class LockException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /**
   * Creates the exception.
   *
   * @param message names the rule and what went wrong
   */
  public LockException(String message) {
    super(message);
  }
}
