package dev.lockweave.host;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Lets one kind of log message through at a bounded rate, and counts the rest. */
public final class LogThrottle {
  private final long intervalNanos;
  private final AtomicLong nextAllowed = new AtomicLong(System.nanoTime());
  private final AtomicLong suppressed = new AtomicLong();

  public LogThrottle(Duration interval) {
    this.intervalNanos = interval.toNanos();
  }

  /** Passes the message to {@code log}, unless one was passed within the interval. */
  public void log(Consumer<String> log, Supplier<String> message) {
    long now = System.nanoTime();
    long due = nextAllowed.get();
    if (now - due < 0 || !nextAllowed.compareAndSet(due, now + intervalNanos)) {
      suppressed.incrementAndGet();
      return;
    }
    long more = suppressed.getAndSet(0);
    log.accept(message.get() + (more == 0 ? "" : " (" + more + " more like this were not logged)"));
  }
}
