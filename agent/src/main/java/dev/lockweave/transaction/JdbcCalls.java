package dev.lockweave.transaction;

import dev.lockweave.hook.InterceptedCall;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Follows the calls of {@link Connection}. */
final class JdbcCalls {
  private JdbcCalls() {}

  static @Nullable InterceptedCall prepare(Object connection, @Nullable Object[] args) {
    if (args.length == 0 || !(args[0] instanceof String)) {
      return null;
    }
    String sql = (String) args[0];
    ThreadState thread = ThreadState.current();
    thread.nestedConnection = null;
    return (statement, thrown) -> {
      JdbcConnection driver =
          statement == null
              ? null
              : DriverConnections.ofEndingCall((Connection) connection, thread);
      if (statement != null && driver != null) {
        driver.preparedSql.add((Statement) statement, sql);
      }
      return statement;
    };
  }

  static @Nullable InterceptedCall commit(Object connection) throws SQLException {
    ThreadState thread = ThreadState.current();
    JdbcConnection driver = DriverConnections.endedBy(connection, thread);
    if (driver == null) {
      return null;
    }
    driver.beforeCommit(thread);
    return endOnExit(driver, true, thread);
  }

  /** Turning auto-commit on commits the open transaction. */
  static @Nullable InterceptedCall setAutoCommit(Object connection, @Nullable Object on)
      throws SQLException {
    // A driver may call this in its constructor, when the connection cannot yet be asked anything.
    boolean commits =
        Objects.equals(on, true)
            && DriverConnections.endedBy(connection, ThreadState.current()) != null
            && !((Connection) connection).getAutoCommit();
    return commits ? commit(connection) : null;
  }

  /** Tomcat's pool hides its {@code close} behind a proxy, and by default does not roll back. */
  static @Nullable InterceptedCall returnToTomcatPool(@Nullable Object pooled) {
    ThreadState thread = ThreadState.current();
    Object connection = pooled == null ? null : DynamicCalls.call(pooled, "getConnection");
    JdbcConnection driver = connection == null ? null : DriverConnections.find(connection, thread);
    if (driver != null) {
      driver.end(false);
    }
    return null;
  }

  static @Nullable InterceptedCall rollBackOrClose(Object connection) {
    ThreadState thread = ThreadState.current();
    JdbcConnection driver = DriverConnections.endedBy(connection, thread);
    return driver == null ? null : endOnExit(driver, false, thread);
  }

  private static InterceptedCall endOnExit(
      JdbcConnection driver, boolean commits, ThreadState thread) {
    // Some drivers send the COMMIT through a statement, which must not be checked once more.
    boolean before = thread.ignoreStatements;
    thread.ignoreStatements = true;
    return (result, thrown) -> {
      thread.ignoreStatements = before;
      if (commits && UnansweredCommits.mayStillComplete(thrown)) {
        UnansweredCommits.keepLocks(driver, thread);
      }
      driver.end(commits && thrown == null);
      // A body that runs for days may use any number of connections.
      if (thread.body != null) {
        thread.body.forget(driver);
      }
      return result;
    };
  }
}
