package dev.lockweave.store.jdbc;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.lockweave.store.KeyRequestQueue;
import dev.lockweave.store.RequestDispatcher;
import dev.lockweave.store.StoreException;
import dev.lockweave.store.StoreHealth;
import dev.lockweave.store.StoreRequest;
import dev.lockweave.store.StoreTransport;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import org.jspecify.annotations.Nullable;

/**
 * Sends one batch at a time: the requests that have queued up, with any poll or heartbeat that is
 * due. It runs on the dispatcher's thread, which after {@link #connect} never waits for the
 * database.
 */
final class JdbcTransport implements StoreTransport {
  private static final long HEARTBEAT_NANOS = MILLISECONDS.toNanos(1000);
  private static final long RECONNECT_NANOS = MILLISECONDS.toNanos(400);

  /**
   * A thread that locks in a loop asks for its next key just after a release. Releases wait this
   * long for that, since the acquire would otherwise wait for their two round trips and commit.
   */
  private static final long RELEASE_DELAY_NANOS = MICROSECONDS.toNanos(150);

  private final DatabaseConnector database;
  private final ConnectionWorker worker;
  private final NodeWaitQueue nodeQueue;
  private final ReleasePoller poller;
  private final ScheduledExecutorService thread;
  private final StoreHealth health;
  private final Runnable renewAll;

  /** The dispatcher flushes after every task, so an empty one is enough. */
  private final Runnable flushSoon;

  private final Set<KeyRequestQueue> unsent = new LinkedHashSet<>();

  private @Nullable JdbcBatch inFlight;
  private long unsentSince;
  private boolean stopped;
  private @Nullable String outage;
  private @Nullable ScheduledFuture<?> nextFlush;
  private long heartbeatDue = System.nanoTime();

  /** Changes with each reconnection and each release by an operator, when locks may be lost. */
  private String epoch = "";

  JdbcTransport(
      DatabaseConnector database,
      ConnectionWorker worker,
      NodeWaitQueue nodeQueue,
      ReleasePoller poller,
      RequestDispatcher dispatcher,
      ScheduledExecutorService thread,
      StoreHealth health,
      Runnable renewAll) {
    this.database = database;
    this.worker = worker;
    this.nodeQueue = nodeQueue;
    this.poller = poller;
    this.thread = thread;
    this.health = health;
    this.renewAll = renewAll;
    flushSoon = dispatcher::requestFlush;
  }

  /** Blocks until the first attempt to connect has ended, either way. */
  void connect() {
    JdbcBatch first = new JdbcBatch();
    addHeartbeat(first, true);
    first.send(worker, false, () -> {});
    finish(first);
  }

  void stop() {
    stopped = true;
  }

  @Override
  public void take(KeyRequestQueue queue) {
    if (outage == null) {
      if (unsent.isEmpty()) {
        unsentSince = System.nanoTime();
      }
      unsent.add(queue);
    } else {
      queue.failAll(outage);
    }
  }

  /**
   * A batch is finished here and not in a callback, which a full heap could prevent. The dispatcher
   * also calls this several times a second.
   */
  @Override
  public void flush() {
    JdbcBatch sent = inFlight;
    if (stopped || (sent != null && !sent.hasReturned())) {
      return;
    }
    if (sent != null) {
      finish(sent);
      inFlight = null;
    }
    long releaseDelay = unsentSince + RELEASE_DELAY_NANOS - System.nanoTime();
    if (releaseDelay > 0 && onlyReleasesAreUnsent()) {
      flushWithin(releaseDelay);
      return;
    }
    JdbcBatch batch = nextBatch();
    if (batch.isEmpty()) {
      batch.succeeded();
      scheduleNextFlush();
    } else {
      batch.send(worker, poller.hasKeys(), flushSoon);
      inFlight = batch;
    }
  }

  private boolean onlyReleasesAreUnsent() {
    return !unsent.isEmpty()
        && unsent.stream()
            .flatMap(queue -> queue.unanswered(2).stream())
            .allMatch(request -> request.kind == StoreRequest.Kind.RELEASE);
  }

  private JdbcBatch nextBatch() {
    JdbcBatch batch = new JdbcBatch();
    Set<String> keys = new HashSet<>();
    for (Iterator<KeyRequestQueue> queues = unsent.iterator();
        queues.hasNext() && !batch.isFull(); ) {
      KeyRequestQueue queue = queues.next();
      queues.remove();
      keys.add(queue.key);
      batch.add(queue, nodeQueue);
    }
    if (outage == null && poller.nanosUntilDue(batch.createdAt) <= 0) {
      poller.addPoll(batch, keys);
    }
    if (heartbeatDue - batch.createdAt <= 0) {
      addHeartbeat(batch, outage != null);
    }
    return batch;
  }

  /** Only a write shows that the database can grant locks: a standby answers reads as well. */
  private void addHeartbeat(JdbcBatch batch, boolean write) {
    heartbeatDue = batch.createdAt + HEARTBEAT_NANOS;
    String[] seen = {epoch};
    RowEdit heartbeat =
        new RowEdit(
            RowId.EVICTIONS,
            row -> {
              seen[0] = worker.connectionsOpened() + row.holder;
              row.expiresAt = Long.MAX_VALUE;
              row.changed = write || row.stamp == 0;
            });
    batch.add(
        heartbeat,
        () -> {
          if (!seen[0].equals(epoch)) {
            renewAll.run();
            epoch = seen[0];
          }
        });
  }

  private void finish(JdbcBatch batch) {
    try {
      batch.awaitReturn();
    } catch (StoreException failure) {
      startOutage(batch, String.valueOf(failure.getMessage()));
      return;
    }
    outage = null;
    health.markUp(database.name);
    health.roundTrip(System.nanoTime() - batch.createdAt);
    batch.succeeded();
  }

  private void startOutage(JdbcBatch batch, String why) {
    outage = why;
    heartbeatDue = System.nanoTime() + RECONNECT_NANOS;
    health.markDown(database.name, why);
    batch.failed(why);
    unsent.forEach(queue -> queue.failAll(why));
    unsent.clear();
  }

  private void scheduleNextFlush() {
    long now = System.nanoTime();
    long untilPoll = outage == null ? poller.nanosUntilDue(now) : Long.MAX_VALUE;
    flushWithin(Math.min(heartbeatDue - now, untilPoll));
  }

  private void flushWithin(long delay) {
    if (nextFlush != null) {
      long left = nextFlush.getDelay(NANOSECONDS);
      if (left > 0 && left <= delay) {
        return;
      }
      nextFlush.cancel(false);
    }
    nextFlush = thread.schedule(flushSoon, delay, NANOSECONDS);
  }
}
