package dev.lockweave.rules;

import dev.lockweave.host.Log;
import dev.lockweave.text.Printable;

/** One thing that is wrong, thrown to give up on one field and go on with the next. */
final class Mistake extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final int LONGEST = 1000;

  final int line;

  Mistake(String where, int line, String cause) {
    super(where + ": " + cause, null, false, false);
    this.line = line;
  }

  /** Called once the whole file has been read, when every password in it is known. */
  String printable() {
    String text = Log.scrub(String.valueOf(getMessage()));
    if (text.length() > LONGEST) {
      text = text.substring(0, LONGEST / 2) + "..." + text.substring(text.length() - LONGEST / 2);
    }
    return Printable.text(text.replaceAll("://[^\\s']*@", "://***@"));
  }
}
