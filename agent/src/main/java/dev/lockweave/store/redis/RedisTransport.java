package dev.lockweave.store.redis;

import dev.lockweave.host.Log;
import dev.lockweave.store.Claim;
import dev.lockweave.store.KeyRequestQueue;
import dev.lockweave.store.LockType;
import dev.lockweave.store.RequestDispatcher;
import dev.lockweave.store.StoreException;
import dev.lockweave.store.StoreHealth;
import dev.lockweave.store.StoreSettings;
import dev.lockweave.store.StoreTransport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.redisson.client.RedisClient;
import org.redisson.connection.MasterSlaveEntry;
import org.redisson.misc.RedisURI;

/** Gives each key's queue to the key's master, and follows Redisson's view of the masters. */
final class RedisTransport implements StoreTransport {
  private static final String NO_MASTER = "Redis is unavailable: no master serves the key";

  final CompletableFuture<Void> warmedUp = new CompletableFuture<>();

  private final StoreSettings settings;
  private final RequestDispatcher dispatcher;
  private final StoreHealth health;
  private final Subscriptions subscriptions;
  private final Runnable renewAll;
  private final Map<RedisClient, RedisMaster> masters = new LinkedHashMap<>();

  private volatile @Nullable RedisEventLoop loop;
  private volatile ServerProcess process = ServerProcess.UNKNOWN;
  private volatile String whyNoMaster = NO_MASTER;
  private @Nullable RedissonSession session;
  private @Nullable KeyNames names;

  RedisTransport(
      StoreSettings settings, RequestDispatcher dispatcher, StoreHealth health, Runnable renewAll) {
    this.settings = settings;
    this.dispatcher = dispatcher;
    this.health = health;
    this.renewAll = renewAll;
    subscriptions = new Subscriptions(health, this::evicted, this::checkLocks);
  }

  @Override
  public void take(KeyRequestQueue queue) {
    RedisMaster master = masterOf(queue.key);
    if (master == null) {
      queue.failAll(whyNoMaster);
    } else {
      master.take(queue);
    }
  }

  @Override
  public void flush() {
    for (RedisMaster master : masters()) {
      master.flush();
    }
  }

  @Override
  public void releaseQueued(Claim claim) {
    if (claim.terms.type == LockType.FAIR) {
      subscriptions.wakeLongestWaiter(claim);
    }
  }

  /** Flushes after the replies that are being read now, and the requests that they give rise to. */
  void flushSoon() {
    dispatcher.requestFlush();
  }

  /** Runs a task on the loop, and flushes after it. */
  void later(long millis, Runnable task) {
    Objects.requireNonNull(loop)
        .schedule(
            () -> {
              task.run();
              flushSoon();
            },
            millis,
            TimeUnit.MILLISECONDS);
  }

  void runOn(RedisEventLoop started) {
    loop = started;
  }

  /** Starts to use a client, in place of any earlier one. */
  void connected(RedissonSession connected) {
    session = connected;
    names = connected.keyNames();
    whyNoMaster = NO_MASTER;
    connected.connections.onConnectionLost(
        client -> Optional.ofNullable(masters.get(client)).ifPresent(RedisMaster::connectionLost));
    subscriptions.use(connected);
    followMasters(connected);
  }

  void cannotConnect(String message) {
    whyNoMaster = message;
    health.markDown(RedissonSettings.serverName(settings), message);
    endWarmUp();
  }

  void tick() {
    if (session != null) {
      followMasters(session);
      masters().forEach(RedisMaster::tick);
      subscriptions.tick();
      masterChanged();
    }
  }

  void close(String why) {
    whyNoMaster = why;
    session = null;
    warmedUp.complete(null);
    subscriptions.close();
    masters().forEach(RedisMaster::retire);
    masters.clear();
  }

  Subscriptions subscriptions() {
    return subscriptions;
  }

  ServerProcess process() {
    return process;
  }

  List<RedisMaster> masters() {
    return new ArrayList<>(masters.values());
  }

  @Nullable RedisMaster masterOf(String key) {
    if (session == null || names == null) {
      return null;
    }
    MasterSlaveEntry entry = session.masterOf(names.slot(key));
    return entry == null ? null : master(session, entry);
  }

  /** The master that a redirection names. It gives null for a node that is not known as one. */
  CompletableFuture<@Nullable RedisMaster> masterAt(RedisURI address) {
    return session == null
        ? CompletableFuture.completedFuture(null)
        : session
            .masterAt(address)
            .handle((entry, failure) -> entry == null ? null : masters.get(entry.getClient()));
  }

  StoreException noMaster() {
    return new StoreException(whyNoMaster);
  }

  boolean isSubscribedTo(Claim claim) {
    return subscriptions.isSubscribedTo(claim);
  }

  /** A master has reached these servers for the first time, or again after a reconnection. */
  void serversChanged(RedisMaster master, List<RedisServerState> changed) {
    process = new ServerProcess(master.name, master.servers().get(0).info);
    health.markUp(RedissonSettings.serverName(settings));
    if (warmedUp.isDone() && changed.stream().anyMatch(RedisServerState::isInGracePeriod)) {
      Log.warn(
          master.name
              + " has restarted or taken over. It grants no lock for a few seconds, while holders put theirs back");
    }
    if (changed.stream().anyMatch(server -> server.isInGracePeriod() && server.graceIsShared)) {
      Duration grace = Duration.ofMillis(RedisServerState.GRACE_MILLIS);
      dispatcher.restore(key -> master.equals(masterOf(key)), grace);
    }
    checkLocks();
  }

  /** A probe has ended, so calls may be able to go ahead. */
  void masterChanged() {
    if (!warmedUp.isDone() && masters.values().stream().allMatch(RedisMaster::isWarmedUp)) {
      endWarmUp();
    }
    flush();
  }

  private void endWarmUp() {
    RedisEventLoop running = loop;
    if (running != null && !warmedUp.isDone()) {
      dispatcher.open(running, this);
    }
    warmedUp.complete(null);
  }

  private void followMasters(RedissonSession current) {
    Set<RedisMaster> live = new HashSet<>();
    current.masters().forEach(entry -> live.add(master(current, entry)));
    List<RedisMaster> former = masters();
    former.removeAll(live);
    masters.values().removeAll(former);
    former.forEach(RedisMaster::retire);
  }

  private RedisMaster master(RedissonSession current, MasterSlaveEntry entry) {
    RedisMaster master = masters.get(entry.getClient());
    if (master == null) {
      master = new RedisMaster(this, current, entry, settings, health);
      masters.put(entry.getClient(), master);
      later(0, master::probe);
    }
    return master;
  }

  private void evicted(String owner) {
    dispatcher.forgetWindow(owner);
    checkLocks();
  }

  private void checkLocks() {
    if (warmedUp.isDone()) {
      renewAll.run();
    }
  }
}
