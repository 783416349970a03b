package dev.lockweave.store.jdbc;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.lockweave.host.DaemonThreads;
import dev.lockweave.host.Log;
import dev.lockweave.store.StoreException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One connection, opened when it is needed, and the thread that blocks on it. */
final class ConnectionWorker {
  private static final int MAX_ATTEMPTS = 5;

  private final DatabaseConnector database;
  private final ScheduledThreadPoolExecutor thread;
  private @Nullable Connection connection;
  private @Nullable LockTable table;
  private int connectionsOpened;

  ConnectionWorker(DatabaseConnector database, String threadName) {
    this.database = database;
    thread = DaemonThreads.scheduler(threadName);
  }

  /**
   * Queues work, which must be harmless to repeat.
   *
   * @param whenDone runs on the worker's thread, unless memory is full just then
   */
  <T> DatabaseTask<T> submit(TableWork<T> work, Consumer<DatabaseTask<T>> whenDone) {
    DatabaseTask<T> task = new DatabaseTask<>(work, whenDone);
    try {
      thread.execute(task);
    } catch (RejectedExecutionException closed) {
      task.cancel(false);
    }
    return task;
  }

  /** Only for work that is running on the worker's thread. */
  int connectionsOpened() {
    return connectionsOpened;
  }

  void close() {
    thread.execute(this::disconnect);
    thread.shutdown();
  }

  void awaitClosed() throws InterruptedException {
    thread.awaitTermination(2 * database.timeout.toNanos(), NANOSECONDS);
  }

  /** Repeats work that met a deadlock, or a connection that had died while it was idle. */
  private <T> T runWithRetries(TableWork<T> work) throws SQLException {
    // On Java 8 the JVM's first SQLException makes DriverManager look for drivers, once only, with
    // this loader. It must find the application's.
    Thread.currentThread().setContextClassLoader(ClassLoader.getSystemClassLoader());
    long start = System.nanoTime();
    boolean mayBeStale = table != null;
    for (int attempt = 1; ; attempt++) {
      try {
        return work.runOn(table == null ? connect() : table);
      } catch (SQLException failure) {
        disconnect();
        boolean rolledBack = String.valueOf(failure.getSQLState()).startsWith("40");
        boolean late = System.nanoTime() - start > database.timeout.toNanos() / 2;
        if (late || attempt == MAX_ATTEMPTS || !(rolledBack || mayBeStale)) {
          throw failure;
        }
        Log.debug(database.name + " is asked again after: " + failure.getMessage());
        mayBeStale = false;
      } catch (RuntimeException | Error failure) {
        disconnect();
        if (failure instanceof LinkageError) {
          database.forgetDriver();
        }
        throw failure;
      }
    }
  }

  private LockTable connect() throws SQLException {
    Connection opened = database.connect();
    connection = opened;
    connectionsOpened++;
    LockTable prepared = database.prepare(opened);
    table = prepared;
    return prepared;
  }

  private void disconnect() {
    Connection closing = connection;
    connection = null;
    table = null;
    try {
      if (closing != null) {
        closing.close();
      }
    } catch (SQLException | RuntimeException e) {
      Log.debug("Closing a connection to " + database.name + " failed: " + e.getMessage());
    }
  }

  /** Statements to run on the table. */
  interface TableWork<T> {
    T runOn(LockTable table) throws SQLException;
  }

  /** A {@link FutureTask}, since that completes without allocating, even when the heap is full. */
  final class DatabaseTask<T> extends FutureTask<T> {
    private final Consumer<DatabaseTask<T>> whenDone;

    private DatabaseTask(TableWork<T> work, Consumer<DatabaseTask<T>> whenDone) {
      super(() -> runWithRetries(work));
      this.whenDone = whenDone;
    }

    /** Waits for the result. Any failure is a {@link StoreException}. */
    T result() {
      try {
        return get();
      } catch (InterruptedException | ExecutionException | CancellationException e) {
        throw asStoreException(e);
      }
    }

    /** As {@link #result()}, but work that has not started after the time-out never starts. */
    T resultWithinTimeout() {
      try {
        return get(database.timeout.toNanos(), NANOSECONDS);
      } catch (InterruptedException | ExecutionException | CancellationException e) {
        throw asStoreException(e);
      } catch (TimeoutException e) {
        throw new StoreException(database.describeTimeout());
      } finally {
        cancel(false);
      }
    }

    @Override
    protected void done() {
      whenDone.accept(this);
    }

    private StoreException asStoreException(Exception failure) {
      if (failure instanceof InterruptedException) {
        Thread.currentThread().interrupt();
        return new StoreException("Interrupted while waiting for the database");
      }
      Throwable cause = failure.getCause();
      return new StoreException(cause == null ? JdbcStore.CLOSED : database.describeFailure(cause));
    }
  }
}
