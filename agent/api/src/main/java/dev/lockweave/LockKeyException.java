package dev.lockweave;

/** The lock's key could not be computed. The method did not run. */
public class LockKeyException extends LockException {
  private static final long serialVersionUID = 1L;

  /**
   * Creates the exception.
   *
   * @param message names the rule and what went wrong
   */
  public LockKeyException(String message) {
    super(message);
  }
}
