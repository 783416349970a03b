package dev.lockweave.store.redis;

import dev.lockweave.store.Claim;
import dev.lockweave.store.RemoteStore;
import dev.lockweave.store.RequestDispatcher;
import dev.lockweave.store.StoreAdmin;
import dev.lockweave.store.StoreSettings;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Locks in one Redis deployment: a server with any replicas, a Sentinel group or a cluster. */
public final class RedisStore extends RemoteStore {
  /** How many windows of calls that have returned a node can put back. */
  private static final int MAX_ENDED_WINDOWS = 10_000;

  private final RedisTransport transport;
  private final RedisConnector connector;
  private final RedisAdmin admin;

  /** Returns at once, and connects in the background. All Redis stores share one thread. */
  public RedisStore(StoreSettings settings) {
    super(new RequestDispatcher("Redis", settings.timeout, MAX_ENDED_WINDOWS));
    transport = new RedisTransport(settings, dispatcher, health(), this::renewAll);
    admin = new RedisAdmin(dispatcher, transport, settings.timeout);
    connector = new RedisConnector(settings, dispatcher, transport);
    connector.start();
  }

  /** Throws {@link IllegalArgumentException} for settings that no server could make right. */
  public static void check(StoreSettings settings) {
    new RedissonSettings(settings);
  }

  @Override
  public Watch watch(Claim claim, Runnable wake) {
    Subscriptions.Watcher watcher = new Subscriptions.Watcher(claim, wake);
    dispatcher.execute(() -> transport.subscriptions().add(watcher));
    return () -> dispatcher.execute(() -> transport.subscriptions().remove(watcher));
  }

  @Override
  public CompletableFuture<Void> warmedUp() {
    return transport.warmedUp;
  }

  @Override
  public StoreAdmin admin() {
    return admin;
  }

  /** {@link StoreAdmin#announce}, without blocking. */
  public CompletableFuture<?> announceAsync(
      String fleet, String node, String status, Duration ttl) {
    return admin.announceAsync(fleet, node, status, ttl);
  }

  /** {@link StoreAdmin#nodes}, without blocking. */
  public CompletableFuture<Map<String, String>> nodesAsync(String fleet) {
    return admin.nodesAsync(fleet);
  }

  /** The process of a single server. It is known before any lock's reply from it is passed on. */
  public ServerProcess process() {
    return transport.process();
  }

  @Override
  public void close() {
    connector.close();
  }
}
