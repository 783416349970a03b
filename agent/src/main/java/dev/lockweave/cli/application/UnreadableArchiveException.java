package dev.lockweave.cli.application;

/** An archive or a class that is broken, or past a limit. The message says which, and why. */
public final class UnreadableArchiveException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  UnreadableArchiveException(String where, String cause) {
    super(where + ": " + cause, null, false, false);
  }
}
