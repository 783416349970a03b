package dev.lockweave.rules;

import dev.lockweave.host.Log;
import dev.lockweave.text.Printable;

/**
 * One mistake in the rules. It is thrown to abandon one field, and reading goes on with the next.
 */
final class Mistake extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final int MAX_LENGTH = 1000;

  final int line;

  Mistake(String where, int line, String cause) {
    super(where + ": " + cause, null, false, false);
    this.line = line;
  }

  /**
   * The message without passwords. Call it after the whole file is read, when all of them are
   * known.
   */
  String printable() {
    String text = Log.scrub(String.valueOf(getMessage()));
    if (text.length() > MAX_LENGTH) {
      text =
          text.substring(0, MAX_LENGTH / 2)
              + "..."
              + text.substring(text.length() - MAX_LENGTH / 2);
    }
    return Printable.text(text.replaceAll("://[^\\s']*@", "://***@"));
  }
}
