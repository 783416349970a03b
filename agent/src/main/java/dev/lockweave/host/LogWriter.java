package dev.lockweave.host;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.UncheckedIOException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Writes the log on a thread of its own, so that a full pipe, a slow disk or the application's
 * logging never holds up a call or a lease's renewal. Entries that do not fit its queue are
 * dropped.
 */
final class LogWriter {
  private static final long CAPACITY_BYTES = 2 << 20;

  /** A destination that takes no entry for this long counts as blocked. */
  private static final long BLOCKED_NANOS = MILLISECONDS.toNanos(2000);

  /** While the JVM exits, the longest that a thread waits for its own entry. */
  private static final long EXIT_WAIT_NANOS = MILLISECONDS.toNanos(200);

  private final Queue<LogEntry> queue = new ConcurrentLinkedQueue<>();
  private final AtomicLong unwrittenBytes = new AtomicLong();
  private final AtomicLong written = new AtomicLong();
  private final AtomicLong dropped;
  private final Predicate<LogEntry> application;
  private final Consumer<LogEntry> stream;
  private final Thread thread = DaemonThreads.named("log").newThread(this::run);
  private final Thread exitHook = DaemonThreads.named("log-exit").newThread(this::flushForExit);

  private volatile long droppedAndReported;
  private volatile long writtenWhenBlocked = -1;
  private volatile boolean isInApplication;
  private volatile boolean exiting;
  private volatile boolean closed;

  /**
   * @param application offers an entry to the application's logging, and says if that took it
   * @param stream gets every other entry
   * @param dropped counts the entries that are never written
   */
  LogWriter(Predicate<LogEntry> application, Consumer<LogEntry> stream, AtomicLong dropped) {
    this.application = application;
    this.stream = stream;
    this.dropped = dropped;
    droppedAndReported = dropped.get();
  }

  void start() {
    thread.start();
    Runtime.getRuntime().addShutdownHook(exitHook);
  }

  void add(LogEntry entry) {
    if (unwrittenBytes.get() >= CAPACITY_BYTES) {
      dropped.incrementAndGet();
      return;
    }
    queue.add(entry);
    unwrittenBytes.addAndGet(entry.size());
    LockSupport.unpark(thread);
    if (exiting) {
      // The JVM halts as soon as the application's own shutdown hooks have ended.
      awaitWritten(EXIT_WAIT_NANOS, EXIT_WAIT_NANOS);
    }
  }

  /** Writes what is queued. The application's logging gets no more, since it is shutting down. */
  private void flushForExit() {
    exiting = true;
    flush();
    if (isInApplication) {
      // The writer is stuck in the application's logging. A new thread writes the rest, since the
      // stream could block this one, and with it the exit.
      writtenWhenBlocked = -1;
      DaemonThreads.named("log").newThread(() -> queue.forEach(this::writeForExit)).start();
      flush();
    }
  }

  /** Writes what is queued, and ends the thread. */
  void close() {
    flush();
    closed = true;
    LockSupport.unpark(thread);
    try {
      Runtime.getRuntime().removeShutdownHook(exitHook);
    } catch (IllegalStateException alreadyExiting) {
      // The hook finds nothing left to write.
    }
  }

  private void writeForExit(LogEntry entry) {
    write(entry);
    queue.remove(entry);
  }

  private void flush() {
    LockSupport.unpark(thread);
    awaitWritten(BLOCKED_NANOS, 5 * BLOCKED_NANOS);
  }

  /** Once a wait has run out, nobody waits again until the destination has taken an entry. */
  private void awaitWritten(long nanosPerEntry, long nanosInAll) {
    long start = System.nanoTime();
    long lastProgress = start;
    long seen = written.get();
    while (hasWork() && seen != writtenWhenBlocked && !thread.equals(Thread.currentThread())) {
      LockSupport.parkNanos(MILLISECONDS.toNanos(1));
      long now = System.nanoTime();
      if (seen != written.get()) {
        seen = written.get();
        lastProgress = now;
      }
      if (now - lastProgress > nanosPerEntry || now - start > nanosInAll) {
        writtenWhenBlocked = seen;
      }
    }
  }

  private boolean hasWork() {
    return !queue.isEmpty() || dropped.get() != droppedAndReported;
  }

  private void run() {
    while (!closed) {
      try {
        writeNext();
      } catch (Throwable failure) {
        // The heap is full. The entry has stayed in the queue, for another attempt.
        Thread.interrupted();
        DaemonThreads.pauseBeforeRetry();
      }
    }
  }

  private void writeNext() {
    LogEntry entry = queue.peek();
    long droppedSoFar = dropped.get();
    if (entry != null) {
      if (!write(entry)) {
        dropped.incrementAndGet();
      }
      queue.remove(entry);
      unwrittenBytes.addAndGet(-entry.size());
    } else if (droppedSoFar != droppedAndReported) {
      long count = droppedSoFar - droppedAndReported;
      String cause = "the log could not keep up, or the JVM was out of memory.";
      write(new LogEntry(Log.Level.WARN, count + " log line(s) were dropped: " + cause));
      droppedAndReported = droppedSoFar;
    } else {
      // With the flag set, by a container or an appender, park would return at once for ever.
      Thread.interrupted();
      LockSupport.park(this);
    }
  }

  /** Returns false if the stream refused the entry, as a closed pipe or a full disk does. */
  private boolean write(LogEntry entry) {
    // An entry that concerns this thread is about a locked method that the application's logging
    // called. Passing it back would call that method again, without end.
    boolean recursive = entry.concerns(thread);
    try {
      if (exiting || recursive || !offerToApplication(entry)) {
        stream.accept(entry);
      }
    } catch (UncheckedIOException e) {
      return false;
    }
    written.incrementAndGet();
    return true;
  }

  private boolean offerToApplication(LogEntry entry) {
    isInApplication = true;
    try {
      return application.test(entry);
    } finally {
      isInApplication = false;
    }
  }
}
