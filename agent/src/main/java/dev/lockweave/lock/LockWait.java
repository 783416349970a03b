package dev.lockweave.lock;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.lockweave.host.AdaptiveYield;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The time that one call spends acquiring the locks of one rule. It ends the wait when the rule's
 * limit is reached, and adds each lock that arrives before then to the call's list.
 */
public final class LockWait {
  /** The agent's first connection may be slow on a busy host, and is no part of a rule's wait. */
  private static final long WARM_UP_LIMIT = SECONDS.toNanos(60);

  private final long limitNanos;
  private final LockOwner owner;
  private final InterceptionPoint point;
  private final LockContext context;

  private volatile boolean started;
  private volatile long startedAt;
  private volatile boolean stoppedWaiting;
  private volatile String whyWaitIsFutile = "";
  private volatile @Nullable Acquisition current;
  private volatile @Nullable LockManager currentManager;
  private volatile @Nullable Thread parkedInQueue;

  // Guarded by this until the wait has ended. From then on only the call uses its list.
  private final List<HeldLock> locksOfCall;
  private boolean ended;

  LockWait(
      long limitNanos,
      LockOwner owner,
      InterceptionPoint point,
      List<HeldLock> locksOfCall,
      LockContext context) {
    this.limitNanos = limitNanos;
    this.owner = owner;
    this.point = point;
    this.locksOfCall = locksOfCall;
    this.context = context;
    this.stoppedWaiting = limitNanos == 0;
  }

  public LockOwner owner() {
    return owner;
  }

  public Duration elapsed() {
    return Duration.ofNanos(started ? System.nanoTime() - startedAt : 0);
  }

  /**
   * Blocks until {@code acquired} has completed. An interrupt ends the wait for a busy lock but not
   * the wait for the store's reply, and the thread's flag stays set.
   *
   * @throws LockRefusedException if a lock is busy, or an enclosing call rules it out
   * @throws StoreException if the store could not say
   */
  public void await(CompletableFuture<?> acquired) {
    boolean done;
    try {
      if (!acquired.isDone()) {
        block(acquired);
      }
      // This is read before the wait ends, because a lock that arrives after that is given back.
      done = acquired.isDone();
    } finally {
      end(acquired);
    }
    if (!done) {
      throw LockManager.noReply();
    }
    FutureWaits.throwIfFailed(acquired);
  }

  private void block(CompletableFuture<?> acquired) {
    if (FutureWaits.awaitUninterruptibly(context.ready, WARM_UP_LIMIT)) {
      startClock();
      if (!stoppedWaiting && !awaitUntil(acquired, startedAt + limitNanos)) {
        stopWaiting();
      }
    }
    awaitRepliesWhileProgressing(acquired);
  }

  /** A call with many keys may need many replies, so it gives up only if it is stuck on one key. */
  private void awaitRepliesWhileProgressing(CompletableFuture<?> acquired) {
    Acquisition watched = current;
    while (!FutureWaits.awaitUninterruptibly(acquired, context.replyLimitNanos)) {
      if (Objects.equals(watched, current)) {
        if (watched != null) {
          watched.fail(LockManager.noReply());
        }
        return;
      }
      watched = current;
    }
  }

  private boolean awaitUntil(CompletableFuture<?> acquired, long deadline) {
    if (ForkJoinTask.inForkJoinPool()) {
      return ForkJoinWait.await(acquired, deadline, this::isWaitingFor, context.renewer);
    }
    Acquisition acquisition = current;
    if (acquisition != null && acquisition.isBehindAnotherWaiter()) {
      parkedInQueue = Thread.currentThread();
      FutureWaits.unparkWhenDone(acquired);
      FutureWaits.parkWhile(acquisition::isBehindAnotherWaiter, acquired, deadline);
      parkedInQueue = null;
    }
    return FutureWaits.await(acquired, deadline);
  }

  /** Wakes a thread that is parked behind other waiters, if it would yield until its turn. */
  void wakeEarly() {
    Thread thread = parkedInQueue;
    if (thread != null && AdaptiveYield.isOnFor(thread)) {
      LockSupport.unpark(thread);
    }
  }

  private boolean isWaitingFor(String key) {
    Acquisition acquisition = current;
    return acquisition != null && acquisition.key.equals(key);
  }

  /** As {@link #await}, without blocking. The result may complete on the store's own thread. */
  public CompletableFuture<?> awaitAsync(CompletableFuture<?> acquired) {
    if (!acquired.isDone() && !context.ready.isDone()) {
      runUnlessDone(acquired, WARM_UP_LIMIT, this::failIfNotReady);
    }
    context.ready.thenRun(
        () -> {
          if (!stoppedWaiting && !acquired.isDone()) {
            startClock();
            runUnlessDone(acquired, limitNanos, this::stopWaiting);
          }
        });
    return acquired.whenComplete((result, failure) -> end(acquired));
  }

  private void runUnlessDone(CompletableFuture<?> acquired, long delayNanos, Runnable task) {
    Future<?> timer = context.timer.after(delayNanos, task);
    acquired.whenComplete((result, failure) -> timer.cancel(false));
  }

  private void failIfNotReady() {
    Acquisition acquisition = current;
    if (acquisition != null && !context.ready.isDone()) {
      acquisition.fail(LockManager.noReply());
    }
  }

  /** Ends the wait early. The locks may be granted all the same, and must then be released. */
  public void stopWaiting() {
    stoppedWaiting = true;
    Acquisition acquisition = current;
    LockManager manager = currentManager;
    if (acquisition != null && manager != null) {
      manager.checkDeadlockAndStopWaiting(acquisition);
    }
  }

  private void end(CompletableFuture<?> acquired) {
    synchronized (this) {
      ended = true;
    }
    if (!acquired.isDone()) {
      stopWaiting();
    }
  }

  void startClock() {
    if (!started) {
      startedAt = System.nanoTime();
      started = true;
    }
  }

  /** Makes this the acquisition that {@link #stopWaiting} ends. */
  void setCurrent(Acquisition acquisition, LockManager manager) {
    currentManager = manager;
    current = acquisition;
    if (stoppedWaiting) {
      acquisition.setDeadlock(whyWaitIsFutile);
      acquisition.stopWaiting();
    }
  }

  /** Re-enters the owner's lock on this key, and returns false if it has none that will do. */
  boolean tryReenter(LockSpec spec, String key) {
    AcquiredKey acquired = owner.find(key);
    if (acquired == null) {
      if (LockOwner.isHiddenOnCurrentThread(key)) {
        whyWaitIsFutile =
            "This task was picked up by the holder's own thread while that waits in a join, so it cannot wait for the lock.";
        stoppedWaiting = true;
      }
      return false;
    }
    HeldLock lock = new HeldLock(spec, acquired, point, true);
    if (!acquired.calls.tryReenter(lock, owner)) {
      return false;
    }
    giveToCall(lock);
    return true;
  }

  /** Gives the call a key that it has newly acquired. */
  HeldLock hold(LockSpec spec, AcquiredKey acquired) {
    HeldLock lock = new HeldLock(spec, acquired, point, false);
    acquired.startHolding(lock, owner);
    giveToCall(lock);
    return lock;
  }

  private void giveToCall(HeldLock lock) {
    boolean given = false;
    try {
      synchronized (this) {
        given = !ended && locksOfCall.add(lock);
      }
    } finally {
      if (!given) {
        lock.release(CallOutcome.NEVER_RAN);
      }
    }
  }

  /** Releases those of the call's locks that it turns out not to need. */
  public void giveBack(Predicate<HeldLock> unneeded) {
    List<HeldLock> locks;
    synchronized (this) {
      if (ended) {
        return;
      }
      locks = locksOfCall.stream().filter(unneeded).collect(Collectors.toList());
      locksOfCall.removeIf(unneeded);
    }
    locks.forEach(lock -> lock.release(CallOutcome.NEVER_RAN));
  }
}
