package dev.lockweave.monitoring;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Logs each deadlock once, with a pause between two. One that begins in the pause is put off and
 * not dropped, since it may last for ever and the log would never name it.
 */
final class DeadlockLog {
  private static final Duration PAUSE = Duration.ofSeconds(10);

  private final Consumer<String> log;
  private final Set<String> logged = new HashSet<>();
  private long pauseEndNanos = System.nanoTime();

  DeadlockLog(Consumer<String> log) {
    this.log = log;
  }

  /** Takes the description of each deadlock that exists now. */
  void update(List<String> deadlocks, long nowNanos) {
    logged.retainAll(deadlocks);
    for (String deadlock : deadlocks) {
      if (nowNanos - pauseEndNanos >= 0 && logged.add(deadlock)) {
        pauseEndNanos = nowNanos + PAUSE.toNanos();
        log.accept(deadlock);
      }
    }
  }
}
