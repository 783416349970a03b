package dev.lockweave.store.jdbc;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.lockweave.host.DaemonThreads;
import dev.lockweave.host.Log;
import dev.lockweave.store.StoreException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** One connection, opened when needed, and the thread that waits for it. */
final class Session {
  private static final int MOST_ATTEMPTS = 5;

  final Database database;

  private final ExecutorService thread;
  private @Nullable Connection connection;
  private @Nullable Table table;
  private int connections;

  Session(Database database, String name) {
    this.database = database;
    thread =
        Executors.newSingleThreadExecutor(
            task -> {
              Thread worker = DaemonThreads.named(name).newThread(task);
              // On Java 8 a JVM's first SQLException makes DriverManager look for drivers, once and
              // for all, with this loader.
              worker.setContextClassLoader(ClassLoader.getSystemClassLoader());
              return worker;
            });
  }

  /** The work must be harmless to repeat. */
  <T> CompletableFuture<T> run(Work<T> work) {
    CompletableFuture<T> result = new CompletableFuture<>();
    try {
      thread.execute(() -> complete(result, work));
    } catch (RejectedExecutionException closed) {
      result.completeExceptionally(new StoreException(JdbcStore.CLOSED));
    }
    return result;
  }

  /** For work in progress: how many connections there have been. */
  int connections() {
    return connections;
  }

  void close() {
    thread.execute(this::disconnect);
    thread.shutdown();
  }

  void awaitClosed() throws InterruptedException {
    thread.awaitTermination(2 * database.timeout.toNanos(), NANOSECONDS);
  }

  private <T> void complete(CompletableFuture<T> result, Work<T> work) {
    try {
      if (!result.isDone()) {
        result.complete(attempt(work));
      }
    } catch (Throwable failure) {
      // Even after an Error: no batch leaves until this one has returned.
      result.completeExceptionally(failure);
      disconnect();
    }
  }

  private <T> T attempt(Work<T> work) throws SQLException {
    long start = System.nanoTime();
    boolean mayBeStale = table != null;
    for (int attempt = 1; ; attempt++) {
      try {
        return work.on(table == null ? connect() : table);
      } catch (SQLException failure) {
        boolean rolledBack = String.valueOf(failure.getSQLState()).startsWith("40");
        boolean late = System.nanoTime() - start > database.timeout.toNanos() / 2;
        if (late || attempt == MOST_ATTEMPTS || !(rolledBack || mayBeStale)) {
          throw failure;
        }
        Log.debug(database.name + " is asked again after: " + failure.getMessage());
        if (!rolledBack) {
          mayBeStale = false;
          disconnect();
        }
      }
    }
  }

  private Table connect() throws SQLException {
    Connection opened = database.connect();
    connection = opened;
    connections++;
    Table prepared = database.prepare(opened);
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
    } catch (SQLException | RuntimeException broken) {
      Log.debug("Closing a connection to " + database.name + " failed: " + broken.getMessage());
    }
  }

  interface Work<T> {
    T on(Table table) throws SQLException;
  }
}
