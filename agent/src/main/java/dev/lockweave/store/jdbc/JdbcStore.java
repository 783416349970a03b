package dev.lockweave.store.jdbc;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.lockweave.host.DaemonThreads;
import dev.lockweave.store.Claim;
import dev.lockweave.store.LockStore;
import dev.lockweave.store.RequestDispatcher;
import dev.lockweave.store.StoreAdmin;
import dev.lockweave.store.StoreHealth;
import dev.lockweave.store.StoreReply;
import dev.lockweave.store.StoreSettings;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;

/** Exclusive, dedupe and once locks in a database, over two connections of the agent's own. */
public final class JdbcStore implements LockStore {
  static final String CLOSED = "The store is closed";

  private static final long SWEEP_SECONDS = 30;

  private final ScheduledThreadPoolExecutor thread =
      new ScheduledThreadPoolExecutor(1, DaemonThreads.named("jdbc"));
  private final CompletableFuture<Void> warmedUp = new CompletableFuture<>();
  private final StoreHealth health = new StoreHealth();
  private final AtomicBoolean closed = new AtomicBoolean();
  private final Database database;
  private final Session locks;
  private final Session chores;
  private final RequestDispatcher dispatcher;
  private final JdbcTransport courier;
  private volatile Runnable renewAll = () -> {};

  /** Returns at once, and connects in the background. */
  public JdbcStore(StoreSettings settings) {
    database = new Database(settings);
    locks = new Session(database, "jdbc-locks");
    chores = new Session(database, "jdbc-chores");
    dispatcher = new RequestDispatcher(database.name, settings.timeout);
    courier = new JdbcTransport(locks, dispatcher, thread, health, () -> renewAll.run());
    thread.setRemoveOnCancelPolicy(true);
    thread.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    courier.start(this::open);
  }

  @Override
  public CompletableFuture<StoreReply> acquire(Claim claim) {
    return dispatcher.acquire(claim);
  }

  @Override
  public CompletableFuture<StoreReply> renew(Claim claim, String holder) {
    return dispatcher.renew(claim, holder);
  }

  @Override
  public CompletableFuture<StoreReply> release(Claim claim, boolean keepWindow) {
    return dispatcher.release(claim, keepWindow);
  }

  @Override
  public Watch watch(Claim claim, Runnable wake) {
    dispatcher.execute(() -> courier.waiters.add(claim.key, wake));
    return () -> dispatcher.execute(() -> courier.waiters.remove(claim.key, wake));
  }

  @Override
  public void onDoubt(Runnable renewAll) {
    this.renewAll = renewAll;
  }

  @Override
  public CompletableFuture<Void> warmedUp() {
    return warmedUp;
  }

  @Override
  public StoreAdmin registry() {
    return new JdbcAdmin(chores, warmedUp);
  }

  @Override
  public StoreHealth health() {
    return health;
  }

  @Override
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    thread.execute(
        () -> {
          courier.stop();
          dispatcher.close(CLOSED);
          warmedUp.complete(null);
          locks.close();
          chores.close();
          thread.shutdown();
        });
    try {
      locks.awaitClosed();
      chores.awaitClosed();
      thread.awaitTermination(1, SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    database.close();
  }

  private void open() {
    if (!closed.get()) {
      dispatcher.open(thread, courier);
      thread.scheduleWithFixedDelay(() -> sweep(""), 0, SWEEP_SECONDS, SECONDS);
      warmedUp.complete(null);
    }
  }

  /** A page at a time, so that an operator's question can come between. */
  private void sweep(String afterId) {
    if (!health.isUp()) {
      return;
    }
    chores
        .run(table -> table.sweep(afterId))
        .whenComplete(
            (ids, failure) -> {
              if (failure == null && ids.size() == Table.PAGE) {
                sweep(ids.get(ids.size() - 1));
              } else if (failure != null && !closed.get()) {
                health.refused("Expired rows were not removed. " + database.unavailable(failure));
              }
            });
  }
}
