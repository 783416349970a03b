package dev.lockweave.discovery.trace;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The recorder of each thread, by the thread's identity. A ThreadLocal would leave its values on
 * the application's threads afterwards, and a map would call a {@code hashCode} that a subclass of
 * Thread can override.
 */
@SuppressWarnings("ReferenceEquality")
final class RecorderTable {
  private static final int MAX_THREADS = 2_000;

  /** A power of two, and so much larger than the threads that each finds a slot near its hash. */
  private static final int SLOTS = 8_192;

  private static final int SLOTS_TRIED = 16;

  private final AtomicReferenceArray<@Nullable ThreadRecorder> slots =
      new AtomicReferenceArray<>(SLOTS);
  private final AtomicInteger size = new AtomicInteger();
  private final Function<Thread, ThreadRecorder> factory;

  RecorderTable(Function<Thread, ThreadRecorder> factory) {
    this.factory = factory;
  }

  /** Null for the agent's own threads, and while too many others are being followed. */
  @Nullable ThreadRecorder ofThisThread() {
    Thread thread = Thread.currentThread();
    int hash = System.identityHashCode(thread);
    ThreadRecorder first = slots.get(hash & (SLOTS - 1));
    return first != null && first.thread == thread ? first : findOrAdd(thread, hash);
  }

  private @Nullable ThreadRecorder findOrAdd(Thread thread, int hash) {
    for (int i = 1; i < SLOTS_TRIED; i++) {
      ThreadRecorder recorder = slots.get((hash + i) & (SLOTS - 1));
      if (recorder != null && recorder.thread == thread) {
        return recorder;
      }
    }
    if (size.get() >= MAX_THREADS || thread.getName().startsWith("lockweave-")) {
      return null;
    }
    ThreadRecorder added = factory.apply(thread);
    for (int i = 0; i < SLOTS_TRIED; i++) {
      if (slots.compareAndSet((hash + i) & (SLOTS - 1), null, added)) {
        size.incrementAndGet();
        return added;
      }
    }
    return null;
  }

  void forEach(Consumer<ThreadRecorder> action) {
    for (int slot = 0; slot < SLOTS; slot++) {
      ThreadRecorder recorder = slots.get(slot);
      if (recorder != null) {
        action.accept(recorder);
      }
    }
  }

  /** For one thread at a time. */
  void removeEndedThreads() {
    for (int slot = 0; slot < SLOTS; slot++) {
      ThreadRecorder recorder = slots.get(slot);
      if (recorder != null && !recorder.thread.isAlive()) {
        recorder.calls.submitAwaitingCommit();
        slots.set(slot, null);
        size.decrementAndGet();
      }
    }
  }
}
