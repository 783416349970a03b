package dev.lockweave.monitoring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lockweave.host.Log;
import dev.lockweave.monitoring.fleet.Fleet;
import dev.lockweave.store.NodeIdentity;
import dev.lockweave.store.StoreHealth;
import dev.lockweave.store.local.LocalStore;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class NodeMonitorTest {
  private final NodeSnapshot snapshot =
      TestStatus.snapshot("rules: []", List.of(), methodFactory -> {});

  @Test
  void aDroppedLogLineShowsInTheMetrics() throws IOException {
    long before = Log.droppedLines();
    Log.to(
        line -> {
          throw new OutOfMemoryError("from the test");
        });
    try {
      Log.error("lost");
    } finally {
      Log.toStandardError();
    }

    byte[] scrape =
        PrometheusText.scrape(new MetricsSource(() -> snapshot, StoreHealth::new, () -> 0));

    assertThat(new String(scrape, UTF_8))
        .contains("lockweave_log_lines_dropped_total " + (before + 1) + ".0");
  }

  @Test
  void theStatusIsPublishedEvenIfTheFirstAttemptsRunOutOfMemory() {
    AtomicInteger attempts = new AtomicInteger();
    try (LocalStore store = new LocalStore();
        NodeMonitor monitor =
            new NodeMonitor(
                store,
                CompletableFuture.completedFuture(new NodeIdentity("id", "host", "1")),
                () -> {
                  if (attempts.incrementAndGet() <= 2) {
                    throw new OutOfMemoryError("from the test");
                  }
                  return snapshot;
                })) {
      monitor.start(snapshot.settings);

      await()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(() -> assertThat(new Fleet(store.admin()).nodes).hasSize(1));
    }
  }
}
