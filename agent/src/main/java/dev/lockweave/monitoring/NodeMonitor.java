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
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(
          1, DaemonThreads.named("report"), new ThreadPoolExecutor.DiscardPolicy());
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
    timer.setRemoveOnCancelPolicy(true);
  }

  /** Returns at once. Without {@code metrics}, nothing of the Prometheus client is ever loaded. */
  public synchronized void start(Settings settings) {
    withdrawTimeout = settings.store.timeout;
    InetSocketAddress metrics = settings.metrics;
    if (metrics != null) {
      metricsServer =
          new MetricsServer(
              metrics,
              new MetricsSource(snapshots, store.health(), publisher::disagreements),
              timer);
      repeat(metricsServer::ensureServing);
    }
    store
        .warmedUp()
        .thenRun(
            () -> node.thenAccept(self -> repeat(() -> publisher.publish(self, snapshots.get()))));
  }

  private void repeat(Runnable task) {
    timer.scheduleWithFixedDelay(
        DaemonThreads.survivable(task), 0, StatusPublisher.PERIOD.toMillis(), MILLISECONDS);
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
