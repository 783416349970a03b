package dev.lockweave.transaction;

import dev.lockweave.host.Supertypes;
import java.io.IOException;
import java.sql.SQLException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A commit that the driver gives up on, as after a socket time-out, may complete a moment later. If
 * its locks were released at once, the next holder would read the data from before it, and a repeat
 * of a {@code dedupe} call would do its work a second time.
 */
final class UnansweredCommits {
  private static final int MAX_CAUSES = 10;

  private UnansweredCommits() {}

  /** Whether a JDBC call that threw this may have reached the database, and was not answered. */
  static boolean mayStillComplete(@Nullable Throwable thrown) {
    if (!(thrown instanceof SQLException)) {
      return thrown instanceof VirtualMachineError;
    }
    return isUnanswered(((SQLException) thrown).getSQLState());
  }

  /** The same for a reactive driver, whose exception may have been wrapped. */
  static boolean mayStillCompleteReactively(Throwable thrown) {
    Throwable cause = thrown;
    for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++, cause = cause.getCause()) {
      Object state =
          DynamicCalls.has(cause, "getSqlState") ? DynamicCalls.call(cause, "getSqlState") : null;
      if (state != null) {
        return isUnanswered(state.toString());
      }
      if (cause instanceof IOException
          || cause instanceof TimeoutException
          || Supertypes.of(cause.getClass()).stream().anyMatch(UnansweredCommits::isR2dbcOutage)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isR2dbcOutage(Class<?> type) {
    return type.getName().matches("io\\.r2dbc\\.spi\\.R2dbc(\\w*Resource|Timeout)Exception");
  }

  private static boolean isUnanswered(@Nullable String sqlState) {
    // Class 08 is a failed connection. 08003 means that it was closed before, so nothing was sent.
    // 40003 is "completion unknown", and 57P0 is a PostgreSQL that has ended the session.
    String state = String.valueOf(sqlState);
    return (state.startsWith("08") && !state.equals("08003"))
        || state.equals("40003")
        || state.startsWith("57P0");
  }

  /** Tells the calls and transactions of this thread. Those that need no allocation come first. */
  static void keepLocks(@Nullable Transaction committed, ThreadState thread) {
    if (committed != null) {
      keepLocks(committed);
    }
    if (thread.committingInJta != null) {
      thread.committingInJta.commitUnanswered();
    }
    for (LockedBody running = thread.body; running != null; running = running.enclosing) {
      running.call.commitUnanswered();
    }
    thread.runningCalls().forEach(CommitCheck::commitUnanswered);
    OpenTransactions.of(thread).forEach(UnansweredCommits::keepLocks);
  }

  static void keepLocks(Transaction transaction) {
    TransactionListener listener = transaction.listener();
    if (listener != null) {
      listener.commitUnanswered();
    }
  }
}
