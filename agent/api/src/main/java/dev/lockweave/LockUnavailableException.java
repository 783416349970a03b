package dev.lockweave;

/** The store did not answer. The method did not run. */
public class LockUnavailableException extends LockException {
  private static final long serialVersionUID = 1L;

  /**
   * Creates the exception.
   *
   * @param message names the rule and what went wrong
   */
  public LockUnavailableException(String message) {
    super(message);
  }
}
