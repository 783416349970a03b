package dev.lockweave;

/** The lock was lost while the method ran, so another call may have overlapped it. */
public class LockLostException extends LockException {
  private static final long serialVersionUID = 1L;

  /**
   * Creates the exception.
   *
   * @param message names the rule and what went wrong
   */
  public LockLostException(String message) {
    super(message);
  }
}
