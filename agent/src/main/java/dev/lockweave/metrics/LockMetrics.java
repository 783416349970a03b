package dev.lockweave.metrics;

import dev.lockweave.host.Log;
import dev.lockweave.host.LogThrottle;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

/** What has happened under one lock name on this node. */
public final class LockMetrics {
  /** How a call fared at the door. A re-entry is part of the call that it is nested in. */
  public enum Outcome {
    ACQUIRED,
    BUSY,
    UNAVAILABLE,
    LOCAL,
    UNLOCKED,
    BAD_KEY,
    OBSERVED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private static final Duration QUIET = Duration.ofSeconds(10);

  /** Of calls that got their lock or were told that it is busy, the store's answer included. */
  public final DurationHistogram waits = new DurationHistogram();

  public final DurationHistogram holds = new DurationHistogram();

  /** The keys that calls found taken. */
  public final TopKeys contended = new TopKeys();

  /** The keys that observed calls would have found taken. */
  public final TopKeys overlapped = new TopKeys();

  public final LogThrottle slowWaits = new LogThrottle(QUIET);
  public final LogThrottle longHolds = new LogThrottle(QUIET);
  public final LogThrottle deadlocks = new LogThrottle(QUIET);

  private final Map<Outcome, LongAdder> calls = new EnumMap<>(Outcome.class);
  private final LongAdder losses = new LongAdder();
  private final LongAdder overlaps = new LongAdder();
  private final LogThrottle overlapSamples = new LogThrottle(QUIET);

  public LockMetrics() {
    for (Outcome outcome : Outcome.values()) {
      calls.put(outcome, new LongAdder());
    }
  }

  public void count(Outcome outcome) {
    Objects.requireNonNull(calls.get(outcome)).increment();
  }

  public long calls(Outcome outcome) {
    return Objects.requireNonNull(calls.get(outcome)).sum();
  }

  public long losses() {
    return losses.sum();
  }

  /** Observed calls that an enforced rule would have held back. */
  public long overlaps() {
    return overlaps.sum();
  }

  public void countLoss() {
    losses.increment();
  }

  public void countOverlap(String key, Supplier<String> sample) {
    overlapped.count(key);
    overlaps.increment();
    overlapSamples.log(Log::warn, sample);
  }
}
