package dev.lockweave.transaction;

import java.sql.Connection;
import org.jspecify.annotations.Nullable;

/**
 * Finds the {@link JdbcConnection} for a connection. A pool's wrapper and the driver's connection
 * behind it are both hooked, and only the driver's has one: closing a wrapper may end nothing.
 */
final class DriverConnections {
  private static final WeakIdentityMap<JdbcConnection> ALL = new WeakIdentityMap<>();

  private DriverConnections() {}

  /** For a connection that is known to be a driver's own. */
  static JdbcConnection of(Connection connection, ThreadState thread) {
    JdbcConnection known = find(connection, thread);
    if (known == null) {
      known = new JdbcConnection(connection);
      ALL.put(connection, known);
      thread.lastConnection = known;
    }
    return known;
  }

  /** Null for a connection that has run no statement of its own, such as a pool's wrapper. */
  static @Nullable JdbcConnection find(Object connection, ThreadState thread) {
    JdbcConnection last = thread.lastConnection;
    if (last != null && last.is(connection)) {
      return last;
    }
    JdbcConnection known = ALL.get(connection);
    if (known != null) {
      thread.lastConnection = known;
      if (known.hasThread()) {
        known.moveTo(thread);
      }
    }
    return known;
  }

  /**
   * To be called when a JDBC call ends. Returns null if the call was a wrapper's, which is known by
   * a call on another connection having run inside it.
   */
  static @Nullable JdbcConnection ofEndingCall(Connection connection, ThreadState thread) {
    JdbcConnection nested = thread.nestedConnection;
    if (nested != null) {
      return nested.is(connection) ? nested : null;
    }
    JdbcConnection driver = of(connection, thread);
    thread.nestedConnection = driver;
    return driver;
  }

  /** The one whose transaction a commit or a rollback of {@code connection} ends, or null. */
  static @Nullable JdbcConnection endedBy(Object connection, ThreadState thread) {
    JdbcConnection known = find(connection, thread);
    if (known == null) {
      for (LocalTransaction open : thread.transactions) {
        if (open instanceof JdbcConnection && ((JdbcConnection) open).isProxy) {
          return (JdbcConnection) open;
        }
      }
    }
    return known;
  }
}
