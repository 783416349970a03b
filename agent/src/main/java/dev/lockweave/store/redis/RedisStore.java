package dev.lockweave.store.redis;

import dev.lockweave.store.Claim;
import dev.lockweave.store.LockStore;
import dev.lockweave.store.RequestDispatcher;
import dev.lockweave.store.StoreAdmin;
import dev.lockweave.store.StoreHealth;
import dev.lockweave.store.StoreReply;
import dev.lockweave.store.StoreSettings;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Locks in one Redis deployment: a server with any replicas, a Sentinel group or a cluster. */
public final class RedisStore implements LockStore {
  private final RequestDispatcher dispatcher;
  private final StoreHealth health = new StoreHealth();
  private final Connector connector;
  private final RedisAdmin registry;
  private volatile Runnable renewAll = () -> {};

  /** Returns at once, and connects in the background. All Redis stores share one thread. */
  public RedisStore(StoreSettings settings) {
    dispatcher = new RequestDispatcher("Redis", settings.timeout);
    connector = new Connector(settings, dispatcher, health, () -> renewAll.run());
    registry = new RedisAdmin(connector, settings.timeout);
    connector.start();
  }

  /** Throws {@link IllegalArgumentException} for settings that no server could make right. */
  public static void check(StoreSettings settings) {
    new RedissonSettings(settings);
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
    Subscriptions.Watcher watcher = new Subscriptions.Watcher(claim, wake);
    connector.execute(masters -> masters.subscriptions.add(watcher));
    return () -> connector.execute(masters -> masters.subscriptions.remove(watcher));
  }

  @Override
  public void onDoubt(Runnable renewAll) {
    this.renewAll = renewAll;
  }

  @Override
  public CompletableFuture<Void> warmedUp() {
    return connector.warmedUp;
  }

  @Override
  public StoreAdmin registry() {
    return registry;
  }

  @Override
  public StoreHealth health() {
    return health;
  }

  /** {@link StoreAdmin#announce}, without blocking. */
  public CompletableFuture<?> announcing(String fleet, String node, String status, Duration ttl) {
    return registry.announcing(fleet, node, status, ttl);
  }

  /** {@link StoreAdmin#nodes}, without blocking. */
  public CompletableFuture<Map<String, String>> listing(String fleet) {
    return registry.listing(fleet);
  }

  /** The process of a single server. It is known before any reply from it is passed on. */
  public Run run() {
    return connector.restarts.latest;
  }

  @Override
  public void close() {
    connector.close();
  }
}
