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

/** The keys in use. A key takes memory only while it is held or waited for. */
final class KeyStates {
  private final ConcurrentMap<String, KeyState> states = new ConcurrentHashMap<>();
  private final AtomicBoolean cleanupDue = new AtomicBoolean();
  private final ScheduledThreadPoolExecutor cleaner = DaemonThreads.scheduler("local");

  KeyStates() {
    cleaner.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
    cleaner.setKeepAliveTime(5, TimeUnit.SECONDS);
    cleaner.allowCoreThreadTimeOut(true);
  }

  /** Removes what has expired from the key's state, and runs {@code action} on it atomically. */
  <T> T with(String key, Function<KeyState, T> action) {
    List<T> result = new ArrayList<>(1);
    KeyState kept =
        states.compute(
            key,
            (same, known) -> {
              KeyState state = known == null ? new KeyState() : known;
              state.removeExpired(TimeUnit.NANOSECONDS.toMillis(System.nanoTime()));
              result.add(action.apply(state));
              return state.isUnused() ? null : state;
            });
    if (kept != null && !cleanupDue.get() && cleanupDue.compareAndSet(false, true)) {
      scheduleCleanup();
    }
    return result.get(0);
  }

  void wake(String key) {
    if (states.containsKey(key)) {
      with(key, KeyState::watchersToWake).forEach(Runnable::run);
    }
  }

  Set<String> keys() {
    return states.keySet();
  }

  void close() {
    cleaner.shutdownNow();
  }

  private void scheduleCleanup() {
    try {
      cleaner.schedule(this::removeExpiredKeys, 1, TimeUnit.SECONDS);
    } catch (OutOfMemoryError e) {
      // The action has taken effect, so its caller must get the result. The next call tries again.
      cleanupDue.set(false);
    }
  }

  private void removeExpiredKeys() {
    cleanupDue.set(false);
    for (String key : keys()) {
      with(key, state -> state);
    }
  }
}
