package dev.lockweave.metrics;

import dev.lockweave.host.LogThrottle;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;

/** What has happened under one lock name on this node, and the limits on logging about it. */
public final class LockMetrics {
  /** What came of a call's request for its lock. A re-entry is not counted. */
  public enum Outcome {
    ACQUIRED,
    BUSY,
    UNAVAILABLE,
    LOCAL,
    UNLOCKED,
    BAD_KEY,
    /** These calls are counted for each method, in {@link ObservedCalls#calls}. */
    OBSERVED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private static final Duration LOG_INTERVAL = Duration.ofSeconds(10);

  /** How long calls took to get their lock or to find it busy, including the store's round trip. */
  public final DurationHistogram waits = new DurationHistogram();

  public final DurationHistogram holds = new DurationHistogram();

  /** The keys that calls found taken. */
  public final TopKeys contended = new TopKeys();

  /** The keys that observed calls would have found taken. */
  public final TopKeys overlapped = new TopKeys();

  public final LogThrottle slowWaitLog = new LogThrottle(LOG_INTERVAL);
  public final LogThrottle longHoldLog = new LogThrottle(LOG_INTERVAL);
  public final LogThrottle deadlockLog = new LogThrottle(LOG_INTERVAL);
  public final LogThrottle overlapLog = new LogThrottle(LOG_INTERVAL);

  /** Less often than the others, since a job on several nodes is skipped in every period. */
  public final LogThrottle skipLog = new LogThrottle(Duration.ofMinutes(1));

  private final Map<Outcome, LongAdder> calls = new EnumMap<>(Outcome.class);
  private final LongAdder losses = new LongAdder();
  private final LongAdder skips = new LongAdder();
  private final ConcurrentMap<String, ObservedCalls> observedByMethod = new ConcurrentHashMap<>();

  public LockMetrics() {
    for (Outcome outcome : Outcome.values()) {
      calls.put(outcome, new LongAdder());
    }
  }

  public void count(Outcome outcome) {
    Objects.requireNonNull(calls.get(outcome)).increment();
  }

  public long calls(Outcome outcome) {
    return outcome == Outcome.OBSERVED
        ? observedTotal(method -> method.calls)
        : Objects.requireNonNull(calls.get(outcome)).sum();
  }

  public void countLoss() {
    losses.increment();
  }

  public long losses() {
    return losses.sum();
  }

  public void countSkip() {
    skips.increment();
  }

  /**
   * The busy calls that returned a value in place of running, so that their callers saw no error.
   */
  public long skips() {
    return skips.sum();
  }

  /** The counters for a method that a rule of this name observes. */
  public ObservedCalls observed(String method) {
    return observedByMethod.computeIfAbsent(method, ObservedCalls::new);
  }

  public Collection<ObservedCalls> observedMethods() {
    return Collections.unmodifiableCollection(observedByMethod.values());
  }

  /** Observed calls that an enforced rule would have held back. */
  public long overlaps() {
    return observedTotal(method -> method.overlaps);
  }

  public long unchecked() {
    return observedTotal(method -> method.unchecked);
  }

  public long wouldFail() {
    return observedTotal(method -> method.wouldFail);
  }

  private long observedTotal(Function<ObservedCalls, LongAdder> counter) {
    return observedByMethod.values().stream().map(counter).mapToLong(LongAdder::sum).sum();
  }
}
