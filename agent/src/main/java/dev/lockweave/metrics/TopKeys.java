package dev.lockweave.metrics;

import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The keys that come up most often, in bounded memory (the Space-Saving algorithm, evicting in
 * batches). Counts are exact while there are few keys, and never too high. Reading them takes no
 * lock, so it cannot delay a call.
 */
public final class TopKeys {
  private static final int MAX_KEYS = 128;
  private static final int LISTED_KEYS = 10;

  private final ConcurrentMap<String, KeyCount> counts = new ConcurrentHashMap<>();

  /** No key that is missing from the map has come up more often than this. */
  private final AtomicLong maxEvicted = new AtomicLong();

  public void count(String key) {
    counts.compute(
        key,
        (same, old) ->
            old == null
                ? new KeyCount(key, 1, maxEvicted.get())
                : new KeyCount(key, old.count + 1, old.maxMissed));
    if (counts.size() > MAX_KEYS) {
      evictRareKeys();
    }
  }

  /** Ranks by upper bound, or a key that has only just become frequent could never stay. */
  private void evictRareKeys() {
    descending(Comparator.comparingLong(KeyCount::upperBound))
        .skip(MAX_KEYS / 2)
        .forEach(
            rare -> {
              maxEvicted.accumulateAndGet(rare.upperBound(), Math::max);
              counts.remove(rare.key, rare);
            });
  }

  /** The most frequent first. */
  public List<KeyCount> top() {
    return descending(Comparator.comparingLong(each -> each.count))
        .limit(LISTED_KEYS)
        .collect(Collectors.toList());
  }

  /** Whether {@link #top} lists every key that has come up. */
  public boolean isComplete() {
    return counts.size() <= LISTED_KEYS && maxEvicted.get() == 0;
  }

  private Stream<KeyCount> descending(Comparator<KeyCount> order) {
    return counts.values().stream().sorted(order.reversed());
  }

  /** How often one key has come up. */
  public static final class KeyCount {
    public final String key;

    /** A lower bound, unless {@link #isExact}. */
    public final long count;

    /** How often the key may have come up before it was last added to the map. */
    private final long maxMissed;

    private KeyCount(String key, long count, long maxMissed) {
      this.key = key;
      this.count = count;
      this.maxMissed = maxMissed;
    }

    public boolean isExact() {
      return maxMissed == 0;
    }

    private long upperBound() {
      return count + maxMissed;
    }
  }
}
