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
  private final Supplier<NodeSnapshot> readings;
  private final StatusPublisher presence;
  private @Nullable MetricsServer port;

  /** How long a silent store may hold up an exit or a detach. The status expires anyway. */
  private Duration patience = Duration.ZERO;

  public NodeMonitor(
      LockStore store, CompletableFuture<NodeIdentity> node, Supplier<NodeSnapshot> readings) {
    this.store = store;
    this.node = node;
    this.readings = readings;
    this.presence = new StatusPublisher(store);
    timer.setRemoveOnCancelPolicy(true);
  }

  /** Returns at once. Without {@code metrics}, nothing of the Prometheus client is ever loaded. */
  public synchronized void start(Settings settings) {
    patience = settings.store.timeout;
    InetSocketAddress metrics = settings.metrics;
    if (metrics != null) {
      port =
          new MetricsServer(
              metrics, new MetricsSource(readings, store.health(), presence::disagreements), timer);
      repeat(port::open);
    }
    store
        .warmedUp()
        .thenRun(
            () -> node.thenAccept(self -> repeat(() -> presence.publish(self, readings.get()))));
  }

  private void repeat(Runnable task) {
    timer.scheduleWithFixedDelay(
        DaemonThreads.survivable(task), 0, StatusPublisher.PERIOD.toMillis(), MILLISECONDS);
  }

  /** Frees the port and withdraws the status. The store must still be open. */
  @Override
  public synchronized void close() {
    if (port != null) {
      port.close();
    }
    // On the timer's thread, so that a status which is on its way cannot come after it.
    timer.execute(presence::withdraw);
    timer.shutdown();
    try {
      if (presence.needsWithdrawing()) {
        timer.awaitTermination(patience.toMillis(), MILLISECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    timer.shutdownNow();
  }
}
