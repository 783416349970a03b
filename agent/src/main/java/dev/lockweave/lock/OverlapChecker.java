package dev.lockweave.lock;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.lockweave.metrics.ObservedCalls;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Finds the observed calls that an enforced rule would have held back. A caller's thread only
 * queues the start and the end of its call. The timer's thread collects them once a millisecond,
 * and {@link ObservedClaims} repeats them in the store, in the same order.
 */
final class OverlapChecker {
  /** Past this many calls that run or await the store, further ones go unchecked. */
  static final int MAX_UNFINISHED = 20_000;

  private static final long POLL_NANOS = MILLISECONDS.toNanos(1);

  /** Polling goes on for a while, because waking the timer would cost each caller microseconds. */
  private static final int MAX_EMPTY_POLLS = 20;

  private final LockContext context;

  /** Each {@link Observation} is added when it starts and again when it ends. */
  private final Queue<Object> events = new ConcurrentLinkedQueue<>();

  private final AtomicInteger unfinished = new AtomicInteger();
  private final AtomicBoolean polling = new AtomicBoolean();

  // Only the timer's thread uses these.
  private final ObservedClaims claims;
  private int emptyPolls;

  OverlapChecker(LockContext context) {
    this.context = context;
    this.claims = new ObservedClaims(context);
  }

  /** See {@link LockManager#observe}. */
  void observe(LockSpec spec, String lockKey, LockWait wait, ObservedCalls counts) {
    String key = Observation.KEY_PREFIX.concat(lockKey);
    if (wait.tryReenter(spec, key)) {
      return;
    }
    counts.calls.increment();
    if (context.ready.isDone() && unfinished.get() < MAX_UNFINISHED) {
      wait.hold(spec, new Observation(spec, wait.owner().thread(), key, counts, this));
    } else {
      counts.unchecked.increment();
    }
  }

  void started(Observation call) {
    events.add(call);
    unfinished.incrementAndGet();
    startPolling();
  }

  void ended(Observation call) {
    events.add(call);
    startPolling();
  }

  /** The store has answered all about a call. */
  void finished() {
    unfinished.decrementAndGet();
  }

  boolean isIdle() {
    return unfinished.get() == 0;
  }

  /** Completes once the store has been sent all that is queued now. */
  CompletableFuture<?> flush() {
    return isIdle()
        ? FutureWaits.DONE
        : CompletableFuture.runAsync(this::sendQueued, task -> context.timer.after(0, task));
  }

  private void startPolling() {
    if (!polling.get() && polling.compareAndSet(false, true)) {
      schedulePoll();
    }
  }

  private void schedulePoll() {
    try {
      context.timer.after(POLL_NANOS, this::poll);
    } catch (RejectedExecutionException detached) {
      // The agent stops only when no call is unfinished, so there is nothing left to collect.
    } catch (RuntimeException | Error notScheduled) {
      polling.set(false);
      throw notScheduled;
    }
  }

  private void poll() {
    try {
      emptyPolls = events.isEmpty() ? emptyPolls + 1 : 0;
      sendQueued();
    } finally {
      if (emptyPolls < MAX_EMPTY_POLLS) {
        schedulePoll();
      } else {
        polling.set(false);
        if (!events.isEmpty()) {
          startPolling();
        }
      }
    }
  }

  private void sendQueued() {
    // Without an end to the batch, busy callers could keep this thread from renewing leases.
    Object endOfBatch = new Object();
    events.add(endOfBatch);
    claims.beginBatch();
    for (Object event = events.remove(); !event.equals(endOfBatch); event = events.remove()) {
      // A batch that an error cut short has left its end in the queue.
      if (event instanceof Observation) {
        claims.startOrEnd((Observation) event);
      }
    }
    claims.endBatch();
  }
}
