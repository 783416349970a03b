package dev.lockweave.metrics;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The keys that come up most often, in bounded memory (the Misra-Gries summary). Counts are exact
 * while there are few keys, and never too high.
 */
public final class TopKeys {
  private static final int KEPT = 64;
  private static final int SHOWN = 10;

  private final Map<String, long[]> counts = new HashMap<>();

  public synchronized void count(String key) {
    long[] count = counts.get(key);
    if (count != null) {
      count[0]++;
    } else if (counts.size() < KEPT) {
      counts.put(key, new long[] {1});
    } else {
      counts.values().forEach(other -> other[0]--);
      counts.values().removeIf(other -> other[0] == 0);
    }
  }

  /** The most frequent first. */
  public synchronized Map<String, Long> top() {
    Map<String, Long> top = new LinkedHashMap<>();
    counts.entrySet().stream()
        .sorted((one, other) -> Long.compare(other.getValue()[0], one.getValue()[0]))
        .limit(SHOWN)
        .forEachOrdered(entry -> top.put(entry.getKey(), entry.getValue()[0]));
    return top;
  }
}
