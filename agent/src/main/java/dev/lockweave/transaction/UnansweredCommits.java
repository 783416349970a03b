package dev.lockweave.transaction;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * A commit that the driver gives up on, as after a socket time-out, may complete a moment later. If
 * its locks were released at once, the next holder would read the data from before it, and a repeat
 * of a {@code dedupe} call would do its work a second time.
 */
final class UnansweredCommits {
  private UnansweredCommits() {}

  /** Whether a JDBC call that threw this may have reached the database, and was not answered. */
  static boolean mayStillComplete(@Nullable Throwable thrown) {
    if (!(thrown instanceof SQLException)) {
      return thrown instanceof VirtualMachineError;
    }
    // Class 08 is a failed connection. 08003 means that it was closed before, so nothing was sent.
    // 40003 is "completion unknown", and 57P0 is a PostgreSQL that has ended the session.
    String state = String.valueOf(((SQLException) thrown).getSQLState());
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
    OpenTransactions.of(thread).forEach(UnansweredCommits::keepLocks);
  }

  private static void keepLocks(Transaction transaction) {
    TransactionListener listener = transaction.listener();
    if (listener != null) {
      listener.commitUnanswered();
    }
  }
}
