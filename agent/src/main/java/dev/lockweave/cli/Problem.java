package dev.lockweave.cli;

/** Ends a command with exit status 1. Its message, of one or more lines, is all the user sees. */
final class Problem extends RuntimeException {
  private static final long serialVersionUID = 1L;

  Problem(String message) {
    super(message, null, false, false);
  }
}
