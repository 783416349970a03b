package dev.lockweave.chaos;

import dev.lockweave.LockLostException;
import dev.lockweave.chaos.LockClient.Outcome;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.function.Function;

/**
 * Makes a locked read and write of a balance, in a plain JDBC transaction that begins before it.
 */
final class Depositor {
  static final int ACCOUNTS = 3;

  private static final int MAX_CONNECTIONS = 8;

  private final Semaphore connections = new Semaphore(MAX_CONNECTIONS);
  private final Queue<Connection> idle = new ConcurrentLinkedQueue<>();
  private final String url;

  Depositor(String url) {
    this.url = url;
  }

  /**
   * @param lockedCall runs the work that it is given inside the locked method
   * @param beforeCommit runs just before the connection is asked to commit
   */
  Outcome deposit(
      String call, int account, Function<Runnable, Outcome> lockedCall, Runnable beforeCommit) {
    connections.acquireUninterruptibly();
    Connection connection = null;
    try {
      connection = idle.poll();
      connection = connection == null ? DriverManager.getConnection(url) : connection;
      Outcome outcome = inTransaction(connection, call, account, lockedCall, beforeCommit);
      idle.add(connection);
      connection = null;
      return outcome;
    } catch (SQLException | FailedStatementException | LockLostException refused) {
      return Outcome.FAILED;
    } finally {
      closeWhenPossible(connection);
      connections.release();
    }
  }

  private static Outcome inTransaction(
      Connection connection,
      String call,
      int account,
      Function<Runnable, Outcome> lockedCall,
      Runnable beforeCommit)
      throws SQLException {
    connection.setAutoCommit(false);
    Outcome outcome = lockedCall.apply(() -> addOne(connection, call, account));
    if (outcome == Outcome.RAN) {
      beforeCommit.run();
      connection.commit();
    } else {
      connection.rollback();
    }
    connection.setAutoCommit(true);
    return outcome;
  }

  private static void addOne(Connection connection, String call, int account) {
    try (Statement statement = connection.createStatement()) {
      ResultSet row = statement.executeQuery("SELECT balance FROM accounts WHERE id = " + account);
      row.next();
      long balance = row.getLong(1);
      statement.executeUpdate(
          "UPDATE accounts SET balance = %d WHERE id = %d".formatted(balance + 1, account));
      statement.executeUpdate(
          "INSERT INTO deposits VALUES ('%s', %d, %d)".formatted(call, account, balance));
    } catch (SQLException e) {
      throw new FailedStatementException(e);
    }
  }

  /** An open transaction would keep its row locks, and the agent's lock, for good. */
  private static void closeWhenPossible(Connection connection) {
    while (connection != null) {
      try {
        // Once close has failed half way, a second one does nothing. So the socket goes first.
        connection.abort(Runnable::run);
        connection.close();
        return;
      } catch (SQLException e) {
        return;
      } catch (OutOfMemoryError heapIsFull) {
        Thread.onSpinWait();
      }
    }
  }

  private static final class FailedStatementException extends RuntimeException {
    private static final long serialVersionUID = 1;

    FailedStatementException(SQLException cause) {
      super(cause);
    }
  }
}
