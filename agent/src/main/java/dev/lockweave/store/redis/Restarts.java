package dev.lockweave.store.redis;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Remembers which process answered at each address, to notice when another has taken its place. */
final class Restarts {
  private final Map<String, String> runIds = new HashMap<>();
  private volatile @Nullable Long latestStart;

  /** Notes the server at an address, and says whether it replaces one that was seen there. */
  boolean isRestarted(String address, Info info, long serverMillis) {
    String before = runIds.put(address, info.runId());
    if (before == null || before.equals(info.runId())) {
      return false;
    }
    // The start is known to a second. This is the latest that it can have been.
    long ageMillis = Math.max(0, serverMillis - info.startMillis(serverMillis) - 1000);
    latestStart = System.nanoTime() - TimeUnit.MILLISECONDS.toNanos(ageMillis);
    return true;
  }

  boolean anyWithin(Duration age) {
    Long start = latestStart;
    return start != null && System.nanoTime() - start < age.toNanos();
  }
}
