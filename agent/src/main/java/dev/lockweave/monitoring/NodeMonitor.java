package dev.lockweave.monitoring;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.lockweave.host.DaemonThreads;
import dev.lockweave.rules.Settings;
import dev.lockweave.store.LockStore;
import dev.lockweave.store.NodeIdentity;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The thread that publishes this node's status and opens its metrics port. */
public final class NodeMonitor implements AutoCloseable {
  private static final long PERIOD_MILLIS = StatusPublisher.PERIOD.toMillis();

  private final ScheduledThreadPoolExecutor timer = DaemonThreads.scheduler("report");
  private final LockStore store;
  private final CompletableFuture<NodeIdentity> node;
  private final Supplier<NodeSnapshot> snapshots;
  private final StatusPublisher publisher;
  private @Nullable MetricsServer metricsServer;

  /** How long an unresponsive store may delay an exit or a detach. The status expires anyway. */
  private Duration withdrawTimeout = Duration.ZERO;

  public NodeMonitor(
      LockStore store, CompletableFuture<NodeIdentity> node, Supplier<NodeSnapshot> snapshots) {
    this.store = store;
    this.node = node;
    this.snapshots = snapshots;
    this.publisher = new StatusPublisher(store);
    // Both a detach and an exit close the monitor, and the store may become ready after either.
    timer.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
  }

  /** Returns at once. Without {@code metrics}, nothing of the Prometheus client is ever loaded. */
  public synchronized void start(Settings settings) {
    withdrawTimeout = settings.store.timeout;
    InetSocketAddress metrics = settings.metrics;
    if (metrics != null) {
      metricsServer =
          new MetricsServer(
              metrics,
              new MetricsSource(snapshots, store::health, publisher::disagreements),
              timer);
      repeat(metricsServer::ensureServing, 0);
    }
    repeat(this::publishIfReady, PERIOD_MILLIS);
    // This only brings the first status forward, so nothing is lost if an error cuts it short.
    store
        .warmedUp()
        .runAfterBoth(node, () -> timer.execute(DaemonThreads.loggingErrors(this::publishIfReady)));
  }

  private void publishIfReady() {
    if (store.warmedUp().isDone() && node.isDone()) {
      publisher.publish(node.join(), snapshots.get());
    }
  }

  private void repeat(Runnable task, long firstDelayMillis) {
    timer.scheduleWithFixedDelay(task, firstDelayMillis, PERIOD_MILLIS, MILLISECONDS);
  }

  /** Frees the port and withdraws the status. The store must still be open. */
  @Override
  public synchronized void close() {
    if (metricsServer != null) {
      metricsServer.close();
    }
    // Withdraw on the timer's thread, so that a publication in progress cannot overwrite it.
    timer.execute(publisher::withdraw);
    timer.shutdown();
    try {
      if (publisher.needsWithdrawing()) {
        timer.awaitTermination(withdrawTimeout.toMillis(), MILLISECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    timer.shutdownNow();
  }
}
