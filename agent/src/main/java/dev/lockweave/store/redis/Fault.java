package dev.lockweave.store.redis;

import java.util.Objects;

/** An error reply from Redis, or the end of the connection in place of a reply. */
final class Fault {
  final String message;

  /** Whether the connection broke, so that the command may have run, or may yet run. */
  final boolean unanswered;

  Fault(String message, boolean unanswered) {
    this.message = message;
    this.unanswered = unanswered;
  }

  boolean is(String code) {
    return !unanswered && message.startsWith(code);
  }

  /** The {@code host:port} of a MOVED or ASK. */
  String target() {
    return message.substring(message.lastIndexOf(' ') + 1);
  }

  /** The root cause, without the dump of channel and command that Redisson appends. */
  static String describe(Throwable failure) {
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    String message = Objects.toString(root.getMessage(), root.getClass().getSimpleName());
    return message.replaceFirst("(?s)[.,]* (channel:|for command:|for \\().*", "");
  }
}
