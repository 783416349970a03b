package dev.lockweave.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class EndedWindowsTest {
  @Test
  void pastItsLimitItForgetsTheWindowThatClosesFirst() {
    var windows = new EndedWindows(2);
    for (long minutes : List.of(30L, 10L, 20L, 5L)) {
      windows.add(Claims.claim(LockType.ONCE, minutes + "m", minutes * 60_000), System.nanoTime());
    }
    assertThat(windows.restoreRequests(key -> true))
        .map(r -> r.claim.key)
        .containsOnly("30m", "20m");
  }
}
