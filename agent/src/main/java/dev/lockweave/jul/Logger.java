package dev.lockweave.jul;

import dev.lockweave.host.Log;
import org.jspecify.annotations.Nullable;

/** Sends MVEL's log to the agent's debug log. A failure that matters also reaches the caller. */
public final class Logger {
  private final String name;

  private Logger(String name) {
    this.name = name;
  }

  public static Logger getLogger(String name) {
    return new Logger(name);
  }

  public void log(Level level, String message, @Nullable Throwable thrown) {
    Log.debug(name + " " + level + ": " + message + " " + thrown);
  }
}
