package dev.lockweave.cli.scan;

/** Ends the reading of an aspect whose code builds a text in a way that no template can express. */
final class UnknownCodeException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  static void require(boolean known) {
    if (!known) {
      throw new UnknownCodeException();
    }
  }
}
