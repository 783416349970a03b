package dev.lockweave.store.redis;

import static dev.lockweave.store.redis.RedisEventLoop.TICK_MILLIS;

import dev.lockweave.host.DaemonThreads;
import dev.lockweave.host.Log;
import dev.lockweave.store.KeyRequestQueue;
import dev.lockweave.store.StoreHealth;
import dev.lockweave.store.StoreRequest;
import dev.lockweave.store.StoreSettings;
import dev.lockweave.text.Printable;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.redisson.client.RedisClient;
import org.redisson.connection.MasterSlaveEntry;

/**
 * One master: the queues that wait to be sent to it, and whether it is up. It is probed before its
 * first batch, after each reconnection, and once a second.
 */
final class RedisMaster {
  /** Keeps one batch from holding up Redis's other clients for more than a few milliseconds. */
  private static final int MAX_BATCH_REQUESTS = 256;

  private static final int MAX_BATCHES_IN_FLIGHT = 16;

  /** Where Redis is near, a fuller batch is worth waiting this long for the last one's reply. */
  private static final long BATCH_SPACING_NANOS = 300_000;

  private static final long HEARTBEAT_MILLIS = 1000;
  private static final long RETRY_MILLIS = 400;

  final String name;
  final RedissonSession session;
  final KeyNames names;
  final ServerProber prober;
  final ReplicaConfirmation replicas;

  private final RedisTransport transport;
  private final MasterSlaveEntry entry;
  private final RedisClient client;
  private final StoreHealth health;
  private final Duration timeout;
  private final Deque<KeyRequestQueue> waiting = new ArrayDeque<>();
  private final Set<String> warnings = new HashSet<>();

  /** Each unanswered batch or probe, oldest first, with the {@link #ageMillis} at its start. */
  private final Map<Object, Long> inFlight = new LinkedHashMap<>();

  private @Nullable Object currentProbe;
  private @Nullable String outage;
  private boolean ready;
  private int connectionsLost;

  /** What {@link #connectionsLost} was at the last probe that succeeded. */
  private int probedConnection = -1;

  private boolean refusesWrites;
  private boolean retired;
  private long lastSent;

  /** Counted in ticks, so that a pause of this JVM is not held against the server. */
  private long ageMillis;

  private long nextProbeMillis;

  RedisMaster(
      RedisTransport transport,
      RedissonSession session,
      MasterSlaveEntry entry,
      StoreSettings settings,
      StoreHealth health) {
    this.transport = transport;
    this.session = session;
    this.entry = entry;
    this.health = health;
    client = entry.getClient();
    name = RedissonSettings.serverName(client.getConfig().getAddress());
    names = session.keyNames();
    timeout = settings.timeout;
    prober = new ServerProber(session, names, entry);
    replicas = new ReplicaConfirmation(name, session, entry, settings, health);
  }

  void take(KeyRequestQueue queue) {
    if (outage == null) {
      waiting.addLast(queue);
    } else {
      queue.failAll(outage);
    }
  }

  void flush() {
    while (ready && !waiting.isEmpty() && isMaster() && maySend()) {
      sendBatch();
    }
  }

  void tick() {
    ageMillis += TICK_MILLIS;
    // Connecting and trying out a new server takes many round trips.
    long patience = ready ? timeout.toMillis() : RedissonSettings.connectMillis(timeout);
    if (!inFlight.isEmpty() && ageMillis - inFlight.values().iterator().next() > patience) {
      markDown("no answer within " + Printable.duration(Duration.ofMillis(patience)));
      inFlight.clear();
      session.connections.disconnect(client::equals);
    }
    if (ageMillis >= nextProbeMillis) {
      probe();
    }
  }

  List<RedisServerState> servers() {
    return prober.servers();
  }

  /** See {@link ReplicaConfirmation#confirm}. */
  CompletableFuture<Optional<String>> confirmOnReplicas() {
    return replicas.confirm();
  }

  @Nullable String outage() {
    return outage;
  }

  /** Whether calls should go ahead now: they would get locks, or fail for an outage. */
  boolean isWarmedUp() {
    return outage != null || (ready && !prober.servers().get(0).isInGracePeriod());
  }

  /** A dropped connection is no outage yet, but the server may have been replaced. */
  void connectionLost() {
    connectionsLost++;
    probeAgain();
  }

  /** The server has restarted or been replaced, or the key is on another shard behind a proxy. */
  void reachedUnknownServer(String key) {
    if (!session.cluster) {
      prober.alsoProbe(key);
    }
    probeAgain();
  }

  /** Sends nothing more until a new probe has been answered. */
  private void probeAgain() {
    if (ready) {
      ready = false;
      nextProbeMillis = ageMillis;
      forgetProbe();
      transport.later(0, this::probe);
    }
  }

  /** Why the request must not be sent now, or null. */
  @Nullable String objection(StoreRequest request, long now) {
    if (request.kind == StoreRequest.Kind.RESTORE) {
      return request.deadline() - now < 0 ? "It is too late to put the lock back" : null;
    }
    if (request.kind != StoreRequest.Kind.ACQUIRE) {
      return null;
    }
    boolean inGrace = prober.servers().size() == 1 && prober.servers().get(0).isInGracePeriod();
    return inGrace ? graceMessage() : replicas.shortage();
  }

  /** Whether a script for this master that runs on the server may find its slot half imported. */
  boolean mayBeImporting(RedisServerState server) {
    return session.cluster
        && (server.id.equals(RedisServerState.NO_ID) || !prober.servers().contains(server));
  }

  String graceMessage() {
    return name + " has just restarted or taken over, and grants no lock yet";
  }

  /** Logs an error that the server answered with, and returns it as a message for the caller. */
  String refusal(String subject, String error) {
    String message = name + " refused " + subject + ": " + error;
    if (!noteWriteError(error)) {
      health.logError(message);
    }
    return message;
  }

  String unavailable(String why) {
    return name + " is unavailable: " + why;
  }

  /** Hands back the queues that were never sent, for another master to take. */
  void retire() {
    retired = true;
    ready = false;
    forgetProbe();
    Stream.of(name, writesPart(), shardPart()).forEach(health::forget);
    replicas.retire();
    drain().forEach(KeyRequestQueue::handBack);
  }

  void probe() {
    if (currentProbe != null || !isMaster()) {
      return;
    }
    Object probe = new Object();
    currentProbe = probe;
    inFlight.put(probe, ageMillis);
    nextProbeMillis = ageMillis + RETRY_MILLIS;
    int connection = connectionsLost;
    boolean afterReconnection = connection != probedConnection;
    CompletableFuture.completedFuture(null)
        .thenCompose(start -> prober.probe(afterReconnection, refusesWrites))
        .thenCompose(found -> replicas.probed(found.get(0).info).thenApply(done -> found))
        .whenComplete(
            (found, failure) -> {
              if (probe.equals(currentProbe)) {
                forgetProbe();
                DaemonThreads.loggingErrors(() -> probed(found, failure, connection)).run();
              }
            });
  }

  private void probed(List<RedisServerState> found, @Nullable Throwable failure, int connection) {
    if (failure != null) {
      boolean clusterNode = !session.cluster && RedisErrors.isKeyOnTheMove(failure);
      markDown(
          clusterNode
              ? "it is a cluster node, which needs clusterServersConfig under store.redisson"
              : RedisErrors.describe(failure));
      // Behind a load balancer, only a new connection can lead to the new master.
      transport.later(0, () -> session.connections.disconnect(client::equals));
    } else if (connection != connectionsLost) {
      // The answers may come from two different servers.
      probe();
    } else if (isMaster()) {
      markUp(found, connection != probedConnection);
      probedConnection = connection;
    }
    transport.masterChanged();
  }

  private void markUp(List<RedisServerState> found, boolean afterReconnection) {
    Set<String> knownIds = prober.servers().stream().map(s -> s.id).collect(Collectors.toSet());
    List<RedisServerState> changed =
        found.stream()
            .filter(server -> afterReconnection || !knownIds.contains(server.id))
            .collect(Collectors.toList());
    prober.accept(found);
    outage = null;
    health.markUp(name);
    noteHealth(found);
    nextProbeMillis = ageMillis + (replicas.shortage() == null ? HEARTBEAT_MILLIS : TICK_MILLIS);
    ServerReport.warnings(this).stream().filter(warnings::add).forEach(Log::warn);
    // The locks that are put back must be in their queues before anything else is sent.
    if (!changed.isEmpty()) {
      transport.serversChanged(this, changed);
    }
    ready = true;
  }

  private void markDown(String why) {
    String message = unavailable(why);
    ready = false;
    probedConnection = -1;
    outage = message;
    forgetProbe();
    health.markDown(name, message);
    drain().forEach(queue -> queue.failAll(message));
  }

  private void noteHealth(List<RedisServerState> found) {
    boolean refused = found.stream().anyMatch(server -> noteWriteError(server.writeError));
    if (refusesWrites && !refused && found.get(0).writeError.isEmpty()) {
      refusesWrites = false;
      health.markUp(writesPart());
    }
    String failedShard = prober.failedShard();
    if (failedShard == null) {
      health.markUp(shardPart());
    } else {
      health.markDown(shardPart(), shardPart() + " is unavailable: " + failedShard);
    }
  }

  /** A server that refuses writes is an outage, though renewals and releases are still sent. */
  private boolean noteWriteError(String error) {
    boolean outage = RedisErrors.refusesWrites(error);
    if (outage && !retired) {
      refusesWrites = true;
      health.markDown(writesPart(), name + " grants no locks: " + error);
    }
    return outage;
  }

  private boolean maySend() {
    int batches = inFlight.size() - (currentProbe == null ? 0 : 1);
    // A WAIT blocks the connection, so a batch behind it would only spend its time there.
    return batches == 0
        || (batches < MAX_BATCHES_IN_FLIGHT
            && replicas.needed() == 0
            && (!health.isNear() || System.nanoTime() - lastSent > BATCH_SPACING_NANOS));
  }

  private void sendBatch() {
    long now = System.nanoTime();
    List<ScriptCall> calls = new ArrayList<>(1);
    for (int room = MAX_BATCH_REQUESTS; room > 0 && !waiting.isEmpty(); ) {
      if (calls.isEmpty() || !prober.canMergeKeys()) {
        calls.add(new ScriptCall(transport, this, session, names));
      }
      room -= calls.get(calls.size() - 1).add(waiting.removeFirst(), room, now);
    }
    calls.removeIf(ScriptCall::isEmpty);
    if (calls.isEmpty()) {
      return;
    }
    lastSent = now;
    Object batch = new Object();
    inFlight.put(batch, ageMillis);
    List<CompletableFuture<?>> replies = new ArrayList<>(calls.size() + 1);
    ScriptPipeline pipeline = new ScriptPipeline();
    calls.forEach(call -> replies.add(prober.canMergeKeys() ? call.send() : call.send(pipeline)));
    pipeline.send(entry);
    CompletableFuture<Optional<String>> confirmation =
        calls.stream().anyMatch(ScriptCall::extendsLeases)
            ? replicas.confirm()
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

  /** After a failover Redisson gives the entry a new client, and the transport a new master. */
  private boolean isMaster() {
    return !retired && client.equals(entry.getClient());
  }

  private void forgetProbe() {
    inFlight.remove(currentProbe);
    currentProbe = null;
  }

  private List<KeyRequestQueue> drain() {
    List<KeyRequestQueue> unsent = new ArrayList<>(waiting);
    waiting.clear();
    return unsent;
  }

  private String writesPart() {
    return "Writing to " + name;
  }

  private String shardPart() {
    return "A shard behind " + name;
  }
}
