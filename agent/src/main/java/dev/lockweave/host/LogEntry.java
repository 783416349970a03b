package dev.lockweave.host;

import dev.lockweave.text.Printable;
import java.time.Instant;

/** One message of the log. It is formatted when it is written, not on the thread that logs it. */
final class LogEntry {
  final Log.Level level;

  private final long threadId = Thread.currentThread().getId();
  private final long timeMillis = System.currentTimeMillis();
  private final String message;
  private final StackTraceElement[] stack;

  LogEntry(Log.Level level, String message, StackTraceElement... stack) {
    this.level = level;
    this.message = message;
    this.stack = stack;
  }

  /** Whether that thread logged the entry, or the entry names it, as a lost lock's does. */
  boolean concerns(Thread thread) {
    return threadId == thread.getId() || message.contains("'" + thread.getName() + "'");
  }

  /** Roughly how many bytes of the heap the entry keeps alive. */
  long size() {
    return 100 + 2L * message.length() + 50L * stack.length;
  }

  /** The message and the stack, with no password and no control character. */
  String text() {
    StringBuilder text = new StringBuilder(Printable.text(Log.scrub(message)));
    for (StackTraceElement frame : stack) {
      text.append(System.lineSeparator()).append("\tat ").append(Printable.text(frame.toString()));
    }
    return text.toString();
  }

  /** The text after its time and level, for a destination that does not add them. */
  String line() {
    return Instant.ofEpochMilli(timeMillis) + " [lockweave] " + level + ' ' + text();
  }
}
