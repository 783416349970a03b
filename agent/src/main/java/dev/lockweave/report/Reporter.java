package dev.lockweave.report;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.lockweave.host.Daemons;
import dev.lockweave.rules.Settings;
import dev.lockweave.store.Node;
import dev.lockweave.store.Store;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The thread that publishes this node's status and opens its metrics port. */
public final class Reporter implements AutoCloseable {
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(
          1, Daemons.named("report"), new ThreadPoolExecutor.DiscardPolicy());
  private final Store store;
  private final CompletableFuture<Node> node;
  private final Supplier<Reading> readings;
  private final Presence presence;
  private @Nullable MetricsPort port;

  /** How long a silent store may hold up an exit or a detach. The status expires anyway. */
  private Duration patience = Duration.ZERO;

  public Reporter(Store store, CompletableFuture<Node> node, Supplier<Reading> readings) {
    this.store = store;
    this.node = node;
    this.readings = readings;
    this.presence = new Presence(store);
    timer.setRemoveOnCancelPolicy(true);
  }

  /** Returns at once. Without {@code metrics}, nothing of the Prometheus client is ever loaded. */
  public synchronized void start(Settings settings) {
    patience = settings.store.timeout;
    InetSocketAddress metrics = settings.metrics;
    if (metrics != null) {
      port =
          new MetricsPort(
              metrics, new Vitals(readings, store.health(), presence::disagreements), timer);
      repeat(port::open);
    }
    store
        .warmedUp()
        .thenRun(
            () -> node.thenAccept(self -> repeat(() -> presence.publish(self, readings.get()))));
  }

  private void repeat(Runnable task) {
    timer.scheduleWithFixedDelay(
        Daemons.survivable(task), 0, Presence.PERIOD.toMillis(), MILLISECONDS);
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
