package dev.lockweave.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class DeadlockLogTest {
  private final List<String> lines = new ArrayList<>();
  private final DeadlockLog log = new DeadlockLog(lines::add);
  private final long start = System.nanoTime();

  @Test
  void aDeadlockThatBeginsJustAfterAnotherIsLoggedOnceThePauseIsOver() {
    atSecond(0, "first");
    atSecond(2, "first", "second");
    assertThat(lines).containsExactly("first");

    atSecond(10, "first", "second");
    atSecond(60, "first", "second");
    assertThat(lines).containsExactly("first", "second");
  }

  @Test
  void aDeadlockThatEndsAndComesBackIsLoggedAgain() {
    atSecond(0, "first");
    atSecond(20);
    atSecond(40, "first");

    assertThat(lines).containsExactly("first", "first");
  }

  private void atSecond(int second, String... deadlocks) {
    log.update(List.of(deadlocks), start + Duration.ofSeconds(second).toNanos());
  }
}
