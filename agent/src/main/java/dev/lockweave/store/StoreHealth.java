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
  private static final Duration LOG_INTERVAL = Duration.ofSeconds(10);

  private static final long NEAR_NANOS = 200_000;

  private final Set<String> partsDown = ConcurrentHashMap.newKeySet();
  private final Set<String> partsLogged = ConcurrentHashMap.newKeySet();
  private final AtomicLong outages = new AtomicLong();
  private final LogThrottle outageLog = new LogThrottle(LOG_INTERVAL);
  private final LogThrottle refusalLog = new LogThrottle(LOG_INTERVAL);
  private volatile boolean near;
  private volatile boolean markedUp;
  private volatile LongConsumer roundTrips = nanos -> {};

  /** Whether every part of the store can grant locks. */
  public boolean isUp() {
    return partsDown.isEmpty();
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

  /** Whether a round trip since the last outage was short enough for a store on this machine. */
  public boolean isNear() {
    return near;
  }

  /** Notes that a part of the store, such as one server, is down. Repeats are ignored. */
  public void markDown(String part, String message) {
    if (partsDown.add(part)) {
      near = false;
      outages.incrementAndGet();
      outageLog.log(
          line -> {
            partsLogged.add(part);
            Log.warn(line);
          },
          () -> message);
    }
  }

  public void markUp(String part) {
    markedUp = true;
    if (partsDown.remove(part) && partsLogged.remove(part)) {
      Log.info(part + " is available again");
    }
  }

  /** Whether any part of the store has ever answered. */
  boolean hasBeenMarkedUp() {
    return markedUp;
  }

  /** Takes over the count of outages and the listener of a store that this one replaces. */
  void continueFrom(StoreHealth replaced) {
    outages.addAndGet(replaced.outages());
    roundTrips = replaced.roundTrips;
  }

  /** Forgets a part that the store no longer uses. */
  public void forget(String part) {
    partsDown.remove(part);
    partsLogged.remove(part);
  }

  /** Logs, at a bounded rate, an error from a store that does answer. */
  public void logError(String message) {
    refusalLog.log(Log::warn, () -> message);
  }
}
