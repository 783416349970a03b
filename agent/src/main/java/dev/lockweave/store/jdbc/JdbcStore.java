package dev.lockweave.store.jdbc;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.lockweave.host.DaemonThreads;
import dev.lockweave.store.Claim;
import dev.lockweave.store.RemoteStore;
import dev.lockweave.store.RequestDispatcher;
import dev.lockweave.store.StoreAdmin;
import dev.lockweave.store.StoreException;
import dev.lockweave.store.StoreSettings;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;

/** Exclusive, dedupe and once locks in a database, over two connections of the agent's own. */
public final class JdbcStore extends RemoteStore {
  static final String CLOSED = RequestDispatcher.CLOSED;

  private static final long CLEANUP_SECONDS = 30;

  private final ScheduledThreadPoolExecutor thread = DaemonThreads.scheduler("jdbc");
  private final CompletableFuture<Void> warmedUp = new CompletableFuture<>();
  private final AtomicBoolean closed = new AtomicBoolean();
  private final DatabaseConnector database;
  private final ConnectionWorker lockWorker;

  /** For the operator's commands, the node's status and the cleanup, so no lock waits for them. */
  private final ConnectionWorker adminWorker;

  private final ReleasePoller poller;
  private final JdbcTransport transport;

  /** Returns at once, and connects in the background. */
  public JdbcStore(StoreSettings settings) {
    this(new DatabaseConnector(settings));
  }

  private JdbcStore(DatabaseConnector database) {
    super(new RequestDispatcher(database.name, database.timeout));
    this.database = database;
    lockWorker = new ConnectionWorker(database, "jdbc-locks");
    adminWorker = new ConnectionWorker(database, "jdbc-admin");
    NodeWaitQueue nodeQueue = new NodeWaitQueue();
    poller = new ReleasePoller(nodeQueue);
    transport =
        new JdbcTransport(
            database, lockWorker, nodeQueue, poller, dispatcher, thread, health(), this::renewAll);
    thread.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    thread.execute(() -> DaemonThreads.retryUntilDone(this::open));
  }

  @Override
  public Watch watch(Claim claim, Runnable wake) {
    dispatcher.execute(() -> poller.add(claim.key, wake));
    return () -> dispatcher.execute(() -> poller.remove(claim.key, wake));
  }

  @Override
  public CompletableFuture<Void> warmedUp() {
    return warmedUp;
  }

  @Override
  public StoreAdmin admin() {
    return new JdbcAdmin(adminWorker, warmedUp);
  }

  @Override
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    thread.execute(
        () -> {
          transport.stop();
          dispatcher.close(CLOSED);
          warmedUp.complete(null);
          lockWorker.close();
          adminWorker.close();
          thread.shutdown();
        });
    try {
      lockWorker.awaitClosed();
      adminWorker.awaitClosed();
      thread.awaitTermination(1, SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    database.close();
  }

  private void open() {
    if (!closed.get()) {
      transport.connect();
      dispatcher.open(thread, transport);
      thread.scheduleWithFixedDelay(() -> deleteExpiredRows(""), 0, CLEANUP_SECONDS, SECONDS);
      warmedUp.complete(null);
    }
  }

  /** Deletes one page at a time, so that an operator's command does not wait for all of them. */
  private void deleteExpiredRows(String afterId) {
    if (!health().isUp()) {
      return;
    }
    adminWorker.submit(
        table -> table.deleteExpired(afterId),
        task -> {
          try {
            List<String> ids = task.result();
            if (ids.size() == LockTable.PAGE_SIZE) {
              deleteExpiredRows(ids.get(ids.size() - 1));
            }
          } catch (StoreException e) {
            if (!closed.get()) {
              health().logError("Expired rows were not removed. " + e.getMessage());
            }
          }
        });
  }
}
