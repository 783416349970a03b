package dev.lockweave.store.redis;

import dev.lockweave.store.Claim;
import dev.lockweave.store.Dispatcher;
import dev.lockweave.store.Health;
import dev.lockweave.store.Registry;
import dev.lockweave.store.Reply;
import dev.lockweave.store.Store;
import dev.lockweave.store.StoreSettings;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Locks in one Redis deployment: a server with any replicas, a Sentinel group or a cluster. */
public final class RedisStore implements Store {
  private final Dispatcher dispatcher;
  private final Health health = new Health();
  private final Connector connector;
  private final RedisRegistry registry;
  private volatile Runnable renewAll = () -> {};

  /** Returns at once, and connects in the background. All Redis stores share one thread. */
  public RedisStore(StoreSettings settings) {
    dispatcher = new Dispatcher("Redis", settings.timeout);
    connector = new Connector(settings, dispatcher, health, () -> renewAll.run());
    registry = new RedisRegistry(connector, settings.timeout);
    connector.start();
  }

  /** Throws {@link IllegalArgumentException} for settings that no server could make right. */
  public static void check(StoreSettings settings) {
    new RedissonSettings(settings);
  }

  @Override
  public CompletableFuture<Reply> acquire(Claim claim) {
    return dispatcher.acquire(claim);
  }

  @Override
  public CompletableFuture<Reply> renew(Claim claim, String holder) {
    return dispatcher.renew(claim, holder);
  }

  @Override
  public CompletableFuture<Reply> release(Claim claim, boolean keepWindow) {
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
  public Registry registry() {
    return registry;
  }

  @Override
  public Health health() {
    return health;
  }

  /** {@link Registry#announce}, without blocking. */
  public CompletableFuture<?> announcing(String fleet, String node, String status, Duration ttl) {
    return registry.announcing(fleet, node, status, ttl);
  }

  /** {@link Registry#nodes}, without blocking. */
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
