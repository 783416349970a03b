package dev.lockweave.store;

import dev.lockweave.host.Log;
import dev.lockweave.host.LogThrottle;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;

/** How a store is doing, for metrics. It logs an outage when it starts and when it ends. */
public final class StoreHealth {
  private static final Duration QUIET = Duration.ofSeconds(10);

  private static final long NEAR_NANOS = 200_000;

  private final Set<String> failing = ConcurrentHashMap.newKeySet();
  private final Set<String> reported = ConcurrentHashMap.newKeySet();
  private final AtomicLong outages = new AtomicLong();
  private final LogThrottle outageLog = new LogThrottle(QUIET);
  private final LogThrottle refusalLog = new LogThrottle(QUIET);
  private volatile boolean near;
  private volatile LongConsumer roundTrips = nanos -> {};

  /** Whether every part of the store can grant locks. */
  public boolean isUp() {
    return failing.isEmpty();
  }

  public long outages() {
    return outages.get();
  }

  /** Sets who is told how many nanoseconds each batch took. It must not block. */
  public void onRoundTrip(LongConsumer nanos) {
    roundTrips = nanos;
  }

  public void roundTrip(long nanos) {
    if (nanos < NEAR_NANOS && !near) {
      near = true;
    }
    roundTrips.accept(nanos);
  }

  /**
   * Whether the store has, since its last outage, answered about as fast as only a local one can.
   */
  public boolean isNear() {
    return near;
  }

  /** Notes that a part of the store, such as one server, is out. Repeats are ignored. */
  public void down(String part, String message) {
    if (failing.add(part)) {
      near = false;
      outages.incrementAndGet();
      outageLog.log(
          line -> {
            reported.add(part);
            Log.warn(line);
          },
          () -> message);
    }
  }

  public void up(String part) {
    if (failing.remove(part) && reported.remove(part)) {
      Log.info(part + " is available again");
    }
  }

  /** Forgets a part that the store no longer uses. */
  public void retired(String part) {
    failing.remove(part);
    reported.remove(part);
  }

  /** Logs, at a bounded rate, an error from a store that does answer. */
  public void refused(String message) {
    refusalLog.log(Log::warn, () -> message);
  }
}
