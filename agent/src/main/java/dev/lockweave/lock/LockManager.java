package dev.lockweave.lock;

import dev.lockweave.host.StackSpaceCheck;
import dev.lockweave.metrics.LockMetrics;
import dev.lockweave.metrics.ObservedCalls;
import dev.lockweave.store.LockStore;
import dev.lockweave.store.NodeIdentity;
import dev.lockweave.store.StoreException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Acquires locks in one store for the calls of this node. */
public final class LockManager {
  private static final Duration CHECK_INTERVAL = Duration.ofMillis(250);

  private final LockContext context;
  private final OverlapChecker overlapChecker;
  private final ConcurrentMap<String, LocalWaitQueue> queues = new ConcurrentHashMap<>();
  private final Set<Acquisition> acquisitions = ConcurrentHashMap.newKeySet();

  /** Only the timer's thread uses it. */
  private List<Acquisition> stalledAtLastCheck = Collections.emptyList();

  public LockManager(
      LockStore store,
      Duration storeTimeout,
      LockTimer timer,
      CompletableFuture<NodeIdentity> node) {
    context = new LockContext(store, storeTimeout, timer, node);
    overlapChecker = new OverlapChecker(context);
    store.onPossibleLoss(context.renewer::renewAll);
    timer.every(CHECK_INTERVAL, this::checkAcquisitions);
  }

  /** A wait as long as {@code spec} allows, which adds what it acquires to {@code locksOfCall}. */
  public LockWait newWait(
      LockSpec spec, LockOwner owner, InterceptionPoint point, List<HeldLock> locksOfCall) {
    StackSpaceCheck.require();
    return new LockWait(spec.waitNanos, owner, point, locksOfCall, context);
  }

  /**
   * Re-enters the keys that the wait's owner holds, and starts to acquire the rest. Give the result
   * to {@link LockWait#await}. If it fails, the caller must release what it has been given so far.
   *
   * @param keys distinct and sorted
   * @throws LockRefusedException if an enclosing call rules this one out
   */
  public CompletableFuture<?> acquire(LockSpec spec, List<String> keys, LockWait wait) {
    List<String> missing = new ArrayList<>(0);
    for (String key : keys) {
      if (!wait.tryReenter(spec, key)) {
        missing.add(key);
      }
    }
    if (missing.isEmpty()) {
      return FutureWaits.DONE;
    }
    CompletableFuture<?> acquired =
        missing.size() == 1
            ? acquireKey(spec, missing.get(0), wait, true)
            : new MultiKeyAcquisition(
                    missing, wait, (key, waits) -> acquireKey(spec, key, wait, waits))
                .acquireAll();
    return acquired.whenComplete((lock, failure) -> recordWait(spec, wait, failure));
  }

  private CompletableFuture<HeldLock> acquireKey(
      LockSpec spec, String key, LockWait wait, boolean waitsIfBusy) {
    Acquisition acquisition = new Acquisition(spec, key, wait, context);
    if (waitsIfBusy) {
      wait.setCurrent(acquisition, this);
    } else {
      acquisition.stopWaiting();
    }
    CompletableFuture<HeldLock> result =
        acquisition.result.whenComplete(
            (lock, failure) -> {
              acquisitions.remove(acquisition);
              acquisition.warnIfSlow();
            });
    acquisitions.add(acquisition);
    if (context.ready.isDone()) {
      enqueue(acquisition, wait);
    } else {
      context.ready.thenRun(() -> enqueue(acquisition, wait));
    }
    return result;
  }

  private void enqueue(Acquisition acquisition, LockWait wait) {
    wait.startClock();
    try {
      // A queue closes when it empties, which may happen between finding it and joining it.
      boolean joined;
      do {
        joined = acquisition.join(queueFor(acquisition.spec, acquisition.key));
      } while (!joined);
    } catch (RuntimeException | Error failure) {
      acquisition.fail(failure);
    }
  }

  private LocalWaitQueue queueFor(LockSpec spec, String key) {
    if (spec.localSlots() == Integer.MAX_VALUE) {
      return new LocalWaitQueue(closed -> {});
    }
    return queues.computeIfAbsent(
        key, same -> new LocalWaitQueue(closed -> queues.remove(same, closed)));
  }

  private static void recordWait(LockSpec spec, LockWait wait, @Nullable Throwable failure) {
    if (failure == null) {
      spec.metrics.count(LockMetrics.Outcome.ACQUIRED);
    }
    if (failure == null || FutureWaits.unwrap(failure) instanceof LockRefusedException) {
      spec.metrics.waits.record(wait.elapsed().toNanos());
    }
  }

  void checkDeadlockAndStopWaiting(Acquisition acquisition) {
    if (!acquisition.result.isDone()) {
      DeadlockDetector.check(acquisition, acquisitions);
    }
    acquisition.stopWaiting();
  }

  /**
   * Counts an overlap if an enforced rule would have held this call back. The call does not wait
   * for the finding, and keeps nobody out.
   */
  public void observe(LockSpec spec, String key, LockWait wait, ObservedCalls counts) {
    overlapChecker.observe(spec, key, wait, counts);
  }

  /**
   * Blocks for a release or a confirmation, through any interrupt but never for good. A release
   * that needs no reply is complete already.
   */
  public void awaitStore(CompletableFuture<?> reply) {
    FutureWaits.awaitUninterruptibly(reply, context.replyLimitNanos);
  }

  /**
   * Runs a task that does not block on the timer's thread, unless the result is cancelled first.
   */
  public Future<?> after(Duration delay, Runnable task) {
    return context.timer.after(delay.toNanos(), task);
  }

  /** For a JVM that is exiting: blocks until the releases that are on their way have arrived. */
  public void drainReleases() {
    awaitStore(overlapChecker.flush());
    context.pendingReleases.drain(context.replyLimitNanos);
  }

  /** Who holds and who waits now. */
  public LockSnapshot snapshot() {
    return new LockSnapshot(context.renewer.heldLeases(), acquisitions);
  }

  /** Whether no call holds or waits for a lock. */
  public boolean isIdle() {
    return acquisitions.isEmpty() && context.renewer.size() == 0 && overlapChecker.isIdle();
  }

  /** Whether the agent has stopped, so that no lock can be acquired any more. */
  public boolean isClosed() {
    return context.timer.isClosed();
  }

  /**
   * It takes two checks to fail a stalled call, since all look stalled after the JVM has paused.
   */
  private void checkAcquisitions() {
    long now = System.nanoTime();
    acquisitions.removeIf(acquisition -> acquisition.result.isDone());
    acquisitions.forEach(Acquisition::warnIfSlow);
    stalledAtLastCheck.stream()
        .filter(each -> each.isStalled(now))
        .forEach(each -> each.fail(noReply()));
    stalledAtLastCheck =
        acquisitions.stream().filter(each -> each.isStalled(now)).collect(Collectors.toList());
  }

  static StoreException noReply() {
    return new StoreException("The agent got no reply from its connection to the store");
  }
}
