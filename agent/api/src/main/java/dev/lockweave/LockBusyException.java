package dev.lockweave;

/** Another call had the lock for the whole wait. The method did not run. */
public class LockBusyException extends LockException {
  private static final long serialVersionUID = 1L;

  /**
   * Creates the exception.
   *
   * @param message names the rule and what went wrong
   */
  public LockBusyException(String message) {
    super(message);
  }
}
