package dev.lockweave.store.local;

import dev.lockweave.host.DaemonThreads;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/** The keys in use. A key takes memory only while something stands or waits on it. */
final class Slots {
  private final ConcurrentMap<String, Slot> slots = new ConcurrentHashMap<>();
  private final AtomicBoolean sweepDue = new AtomicBoolean();
  private final ScheduledThreadPoolExecutor sweeper =
      new ScheduledThreadPoolExecutor(
          1, DaemonThreads.named("local"), new ThreadPoolExecutor.DiscardPolicy());

  Slots() {
    sweeper.setKeepAliveTime(5, TimeUnit.SECONDS);
    sweeper.allowCoreThreadTimeOut(true);
  }

  /** Runs {@code action} alone on the key's slot, from which what has expired is gone. */
  <T> T with(String key, Function<Slot, T> action) {
    List<T> result = new ArrayList<>(1);
    Slot kept =
        slots.compute(
            key,
            (same, known) -> {
              Slot slot = known == null ? new Slot() : known;
              slot.advanceTo(TimeUnit.NANOSECONDS.toMillis(System.nanoTime()));
              result.add(action.apply(slot));
              return slot.isIdle() ? null : slot;
            });
    if (kept != null && !sweepDue.get() && sweepDue.compareAndSet(false, true)) {
      sweeper.schedule(this::sweep, 1, TimeUnit.SECONDS);
    }
    return result.get(0);
  }

  void wake(String key) {
    if (slots.containsKey(key)) {
      with(key, Slot::worthWaking).forEach(Runnable::run);
    }
  }

  Set<String> keys() {
    return slots.keySet();
  }

  void close() {
    sweeper.shutdownNow();
  }

  private void sweep() {
    sweepDue.set(false);
    for (String key : keys()) {
      with(key, slot -> slot);
    }
  }
}
