package dev.lockweave.hold;

import dev.lockweave.host.Log;
import dev.lockweave.host.Throttle;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

/** What has happened under one lock name on this node. */
public final class Tally {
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
  public final Histogram waits = new Histogram();

  public final Histogram holds = new Histogram();

  /** The keys that calls found taken. */
  public final TopKeys contended = new TopKeys();

  /** The keys that observed calls would have found taken. */
  public final TopKeys overlapped = new TopKeys();

  final Throttle slowWaits = new Throttle(QUIET);
  final Throttle longHolds = new Throttle(QUIET);
  final Throttle deadlocks = new Throttle(QUIET);

  private final Map<Outcome, LongAdder> calls = new EnumMap<>(Outcome.class);
  private final LongAdder losses = new LongAdder();
  private final LongAdder overlaps = new LongAdder();
  private final Throttle overlapSamples = new Throttle(QUIET);

  public Tally() {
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

  void countLoss() {
    losses.increment();
  }

  void countOverlap(String key, Supplier<String> sample) {
    overlapped.count(key);
    overlaps.increment();
    overlapSamples.log(Log::warn, sample);
  }
}
