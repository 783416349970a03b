package dev.lockweave.cli;

/** Ends a command with exit status 1. Its message, of one or more lines, is all the user sees. */
final class CommandException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  CommandException(String message) {
    super(message, null, false, false);
  }
}
