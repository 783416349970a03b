package dev.lockweave.store.jdbc;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.lockweave.store.KeyRequestQueue;
import dev.lockweave.store.RequestDispatcher;
import dev.lockweave.store.StoreHealth;
import dev.lockweave.store.StoreTransport;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import org.jspecify.annotations.Nullable;

/**
 * Sends one batch at a time: the requests that have gathered, with any poll or heartbeat that is
 * due. It lives on the dispatcher's thread, which never waits for the database.
 */
final class JdbcTransport implements StoreTransport {
  private static final long HEARTBEAT = MILLISECONDS.toNanos(1000);
  private static final long RETRY = MILLISECONDS.toNanos(400);

  final Waiters waiters;

  private final Session session;
  private final RequestDispatcher dispatcher;
  private final ScheduledExecutorService thread;
  private final StoreHealth health;
  private final Runnable renewAll;
  private final Turns turns = new Turns(UUID.randomUUID().toString().substring(24));
  private final Deque<KeyRequestQueue> waiting = new ArrayDeque<>();

  private boolean busy;
  private boolean stopped;
  private @Nullable String outage;
  private @Nullable ScheduledFuture<?> alarm;
  private long heartbeatDue = System.nanoTime();

  /** Changes whenever a claim may have been lost. */
  private String epoch = "";

  JdbcTransport(
      Session session,
      RequestDispatcher dispatcher,
      ScheduledExecutorService thread,
      StoreHealth health,
      Runnable renewAll) {
    this.session = session;
    this.dispatcher = dispatcher;
    this.thread = thread;
    this.health = health;
    this.renewAll = renewAll;
    waiters = new Waiters(turns);
  }

  /** Connects for the first time, and then, either way, runs {@code tried} on the thread. */
  void start(Runnable tried) {
    JdbcBatch first = new JdbcBatch();
    addHeartbeat(first, true);
    session
        .run(table -> table.edit(first.edits))
        .whenCompleteAsync(
            (done, failure) -> {
              returned(first, failure);
              tried.run();
            },
            thread);
  }

  void stop() {
    stopped = true;
  }

  @Override
  public void take(KeyRequestQueue lane) {
    if (outage == null) {
      waiting.add(lane);
    } else {
      lane.fail(outage);
    }
  }

  @Override
  public void flush() {
    if (busy || stopped) {
      return;
    }
    JdbcBatch batch = gather();
    if (batch.edits.isEmpty()) {
      batch.succeeded();
      setAlarm();
      return;
    }
    busy = true;
    session
        .run(table -> table.edit(batch.edits))
        .whenComplete((done, failure) -> dispatcher.execute(() -> returned(batch, failure)));
  }

  private JdbcBatch gather() {
    JdbcBatch batch = new JdbcBatch();
    Set<String> asked = new HashSet<>();
    while (!waiting.isEmpty() && batch.edits.size() < Table.PAGE) {
      asked.add(waiting.getFirst().key);
      batch.add(waiting.removeFirst(), turns);
    }
    if (outage == null && waiters.nanosToPoll(batch.sentAt) <= 0) {
      waiters.poll(batch, asked);
    }
    if (heartbeatDue - batch.sentAt <= 0) {
      addHeartbeat(batch, outage != null);
    }
    return batch;
  }

  /** Only a write shows that the database can grant locks: a standby answers reads as well. */
  private void addHeartbeat(JdbcBatch batch, boolean write) {
    heartbeatDue = batch.sentAt + HEARTBEAT;
    String[] seen = {epoch};
    Edit look =
        new Edit(
            RowId.EVICTIONS,
            row -> {
              seen[0] = session.connections() + row.holder;
              row.expiresAt = Long.MAX_VALUE;
              row.changed = write || row.stamp == 0;
            });
    batch.add(
        look,
        () -> {
          if (!seen[0].equals(epoch)) {
            epoch = seen[0];
            renewAll.run();
          }
        });
  }

  private void returned(JdbcBatch batch, @Nullable Throwable failure) {
    busy = false;
    if (stopped) {
      return;
    }
    if (failure == null) {
      outage = null;
      health.up(session.database.name);
      health.roundTrip(System.nanoTime() - batch.sentAt);
      batch.succeeded();
      return;
    }
    String why = session.database.unavailable(failure);
    outage = why;
    heartbeatDue = System.nanoTime() + RETRY;
    health.down(session.database.name, why);
    batch.failed(why);
    while (!waiting.isEmpty()) {
      waiting.removeFirst().fail(why);
    }
  }

  private void setAlarm() {
    long now = System.nanoTime();
    long poll = outage == null ? waiters.nanosToPoll(now) : Long.MAX_VALUE;
    long delay = Math.min(heartbeatDue - now, poll);
    if (alarm != null) {
      long left = alarm.getDelay(NANOSECONDS);
      if (left > 0 && left <= delay) {
        return;
      }
      alarm.cancel(false);
    }
    alarm = thread.schedule(() -> dispatcher.execute(() -> {}), delay, NANOSECONDS);
  }
}
