package dev.lockweave.store.redis;

import dev.lockweave.store.KeyRequestQueue;
import dev.lockweave.store.StoreHealth;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Gathers the requests that wait for one master into batches, and sends them. */
final class BatchSender {
  /** Keeps one batch from holding up Redis's other clients for more than a few milliseconds. */
  private static final int MAX_BATCH_REQUESTS = 256;

  private static final int MAX_BATCHES_IN_FLIGHT = 16;

  /** Where Redis is near, a fuller batch is worth waiting this long for the last one's reply. */
  private static final long BATCH_SPACING_NANOS = 300_000;

  private final RedisTransport transport;
  private final RedisMaster master;
  private final StoreHealth health;
  private final Deque<KeyRequestQueue> waiting = new ArrayDeque<>();

  /** The oldest comes first. */
  private final Deque<SentBatch> inFlight = new ArrayDeque<>();

  BatchSender(RedisTransport transport, RedisMaster master, StoreHealth health) {
    this.transport = transport;
    this.master = master;
    this.health = health;
  }

  void add(KeyRequestQueue queue) {
    waiting.addLast(queue);
  }

  void flush() {
    while (!waiting.isEmpty() && master.isReady() && maySend()) {
      sendBatch();
    }
  }

  /** Counts a tick, and returns for how many milliseconds the oldest batch has been unanswered. */
  long tick() {
    inFlight.forEach(batch -> batch.ageMillis += RedisEventLoop.TICK_MILLIS);
    return inFlight.isEmpty() ? 0 : inFlight.getFirst().ageMillis;
  }

  void forgetUnanswered() {
    inFlight.clear();
  }

  List<KeyRequestQueue> removeUnsent() {
    List<KeyRequestQueue> unsent = new ArrayList<>(waiting);
    waiting.clear();
    return unsent;
  }

  private boolean maySend() {
    SentBatch last = inFlight.peekLast();
    // A WAIT blocks the connection, so a batch behind it would only spend its time there.
    return last == null
        || (inFlight.size() < MAX_BATCHES_IN_FLIGHT
            && !last.waitsForReplicas
            && !isWorthWaitingFor(last));
  }

  /** A grant soon leads to more requests, which fill the next batch. A release leads to none. */
  private boolean isWorthWaitingFor(SentBatch batch) {
    return batch.extendsLeases
        && health.isNear()
        && System.nanoTime() - batch.sentAt <= BATCH_SPACING_NANOS;
  }

  private void sendBatch() {
    long now = System.nanoTime();
    boolean merged = master.prober.canMergeKeys();
    List<ScriptCall> calls = takeCalls(merged, now);
    if (calls.isEmpty()) {
      return;
    }
    boolean extendsLeases = calls.stream().anyMatch(ScriptCall::extendsLeases);
    SentBatch batch =
        new SentBatch(now, extendsLeases, extendsLeases && master.replicas.needed() > 0);
    inFlight.addLast(batch);
    List<CompletableFuture<?>> replies = new ArrayList<>(calls.size() + 1);
    ScriptPipeline pipeline = new ScriptPipeline();
    calls.forEach(call -> replies.add(merged ? call.send() : call.send(pipeline)));
    pipeline.send(master.entry);
    CompletableFuture<Optional<String>> confirmation =
        extendsLeases
            ? master.replicas.confirm()
            : CompletableFuture.completedFuture(Optional.empty());
    replies.add(confirmation);
    calls.forEach(call -> call.completeAfter(confirmation));
    CompletableFuture.allOf(replies.toArray(new CompletableFuture<?>[0]))
        .whenComplete(
            (all, failure) -> {
              inFlight.remove(batch);
              if (failure == null) {
                health.roundTrip(System.nanoTime() - now);
              }
              transport.flushSoon();
            });
  }

  /** One script call for all keys if they may be merged, and otherwise one for each key. */
  private List<ScriptCall> takeCalls(boolean merged, long now) {
    List<ScriptCall> calls = new ArrayList<>(1);
    for (int room = MAX_BATCH_REQUESTS; room > 0 && !waiting.isEmpty(); ) {
      if (calls.isEmpty() || !merged) {
        calls.add(new ScriptCall(transport, master));
      }
      room -= calls.get(calls.size() - 1).add(waiting.removeFirst(), room, now);
    }
    calls.removeIf(ScriptCall::isEmpty);
    return calls;
  }

  private static final class SentBatch {
    final long sentAt;
    final boolean extendsLeases;
    final boolean waitsForReplicas;

    /** Counted in ticks, so that a pause of this JVM is not held against the server. */
    long ageMillis;

    SentBatch(long sentAt, boolean extendsLeases, boolean waitsForReplicas) {
      this.sentAt = sentAt;
      this.extendsLeases = extendsLeases;
      this.waitsForReplicas = waitsForReplicas;
    }
  }
}
