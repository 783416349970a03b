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
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.redisson.client.RedisClient;
import org.redisson.connection.MasterSlaveEntry;

/**
 * One master, and whether requests may be sent to it. It is probed before its first batch, after
 * each reconnection, and once a second.
 */
final class RedisMaster {
  private static final long HEARTBEAT_MILLIS = 1000;
  private static final long RETRY_MILLIS = 400;

  final String name;
  final RedissonSession session;
  final MasterSlaveEntry entry;
  final KeyNames names;
  final ServerProber prober;
  final ReplicaConfirmation replicas;
  final MasterHealth health;

  private final RedisTransport transport;
  private final RedisClient client;
  private final BatchSender sender;
  private final Duration timeout;
  private final Set<String> warnings = new HashSet<>();

  private @Nullable Object currentProbe;
  private boolean ready;
  private int connectionsLost;

  /** What {@link #connectionsLost} was at the last probe that succeeded. */
  private int probedConnection = -1;

  private boolean retired;

  /** Counted in ticks, so that a pause of this JVM is not held against the server. */
  private long ageMillis;

  private long probedAtMillis;
  private long nextProbeMillis;

  RedisMaster(
      RedisTransport transport,
      RedissonSession session,
      MasterSlaveEntry entry,
      StoreSettings settings,
      StoreHealth storeHealth) {
    this.transport = transport;
    this.session = session;
    this.entry = entry;
    client = entry.getClient();
    name = RedissonSettings.serverName(client.getConfig().getAddress());
    names = session.keyNames();
    timeout = settings.timeout;
    prober = new ServerProber(session, names, entry);
    replicas = new ReplicaConfirmation(name, session, entry, settings, storeHealth);
    health = new MasterHealth(name, storeHealth);
    sender = new BatchSender(transport, this, storeHealth);
  }

  void take(KeyRequestQueue queue) {
    String outage = health.outage();
    if (outage == null) {
      sender.add(queue);
    } else {
      queue.failAll(outage);
    }
  }

  void flush() {
    sender.flush();
  }

  void tick() {
    ageMillis += TICK_MILLIS;
    long silence = Math.max(sender.tick(), currentProbe == null ? 0 : ageMillis - probedAtMillis);
    // Connecting and trying out a new server takes many round trips.
    long patience = ready ? timeout.toMillis() : RedissonSettings.connectMillis(timeout);
    if (silence > patience) {
      markDown("no answer within " + Printable.duration(Duration.ofMillis(patience)));
      sender.forgetUnanswered();
      session.connections.disconnect(client::equals);
    }
    if (ageMillis >= nextProbeMillis) {
      probe();
    }
  }

  List<RedisServerState> servers() {
    return prober.servers();
  }

  /** Whether it has passed a probe on its current connection. */
  boolean isReady() {
    return ready && isMaster();
  }

  /** Whether calls should go ahead now: they would get locks, or fail for an outage. */
  boolean isWarmedUp() {
    return health.outage() != null || (ready && !prober.servers().get(0).isInGracePeriod());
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
      currentProbe = null;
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
    return inGrace ? health.graceMessage() : replicas.shortage();
  }

  /** Hands back the queues that were never sent, for another master to take. */
  void retire() {
    retired = true;
    ready = false;
    currentProbe = null;
    health.retire();
    replicas.retire();
    sender.removeUnsent().forEach(KeyRequestQueue::handBack);
  }

  void probe() {
    if (currentProbe != null || !isMaster()) {
      return;
    }
    Object probe = new Object();
    currentProbe = probe;
    probedAtMillis = ageMillis;
    nextProbeMillis = ageMillis + RETRY_MILLIS;
    int connection = connectionsLost;
    boolean afterReconnection = connection != probedConnection;
    boolean mustWrite = health.refusesWrites();
    CompletableFuture.completedFuture(null)
        .thenCompose(start -> prober.probe(afterReconnection, mustWrite))
        .thenCompose(found -> replicas.probed(found.get(0).info).thenApply(done -> found))
        .whenComplete(
            (found, failure) -> {
              if (probe.equals(currentProbe)) {
                currentProbe = null;
                DaemonThreads.loggingErrors(() -> probed(found, failure, connection, mustWrite))
                    .run();
              }
            });
  }

  private void probed(
      List<RedisServerState> found, @Nullable Throwable failure, int connection, boolean wrote) {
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
      health.markUp(found, wrote, prober.failedShard());
      becomeReady(found, connection != probedConnection);
      probedConnection = connection;
    }
    transport.masterChanged();
  }

  private void becomeReady(List<RedisServerState> found, boolean afterReconnection) {
    Set<String> knownIds = prober.servers().stream().map(s -> s.id).collect(Collectors.toSet());
    List<RedisServerState> changed =
        found.stream()
            .filter(server -> afterReconnection || !knownIds.contains(server.id))
            .collect(Collectors.toList());
    prober.accept(found);
    nextProbeMillis = ageMillis + (replicas.shortage() == null ? HEARTBEAT_MILLIS : TICK_MILLIS);
    ServerReport.warnings(this).stream().filter(warnings::add).forEach(Log::warn);
    // The locks that are put back must be in their queues before anything else is sent.
    if (!changed.isEmpty()) {
      transport.serversChanged(this, changed);
    }
    ready = true;
  }

  private void markDown(String why) {
    ready = false;
    probedConnection = -1;
    currentProbe = null;
    String message = health.markDown(why);
    sender.removeUnsent().forEach(queue -> queue.failAll(message));
  }

  /** After a failover Redisson gives the entry a new client, and the transport a new master. */
  private boolean isMaster() {
    return !retired && client.equals(entry.getClient());
  }
}
