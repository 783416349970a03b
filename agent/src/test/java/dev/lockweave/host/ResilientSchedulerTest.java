package dev.lockweave.host;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lockweave.harness.Child;
import dev.lockweave.store.LogLines;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ResilientSchedulerTest {
  @RegisterExtension final LogLines log = new LogLines();

  @Test
  void aRepeatingTaskGoesOnAfterAnError() {
    var runs = new AtomicInteger();
    var scheduler = DaemonThreads.scheduler("test");
    try {
      Runnable task =
          () -> {
            if (runs.incrementAndGet() == 1) {
              throw new OutOfMemoryError("at first");
            }
          };
      scheduler.scheduleWithFixedDelay(task, 0, 1, MILLISECONDS);

      await().atMost(Child.PATIENCE).until(() -> runs.get() > 1);
      assertThat(log.with("OutOfMemoryError: at first")).hasSize(1);
    } finally {
      scheduler.shutdownNow();
    }
  }
}
