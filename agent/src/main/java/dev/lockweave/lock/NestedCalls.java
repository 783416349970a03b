package dev.lockweave.lock;

import dev.lockweave.store.LockType;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The calls that share one key: the call that acquired it, and those that have re-entered it. The
 * key is released when the last of them has ended.
 */
final class NestedCalls {
  private final AcquiredKey acquired;

  // Guarded by this, as are the fields of each HeldLock. The first of them acquired the key.
  private final List<HeldLock> unreleased = new ArrayList<>(2);
  private CallOutcome firstCallOutcome = CallOutcome.NEVER_RAN;
  private boolean rolledBack;
  private boolean mayHaveCommitted;

  NestedCalls(AcquiredKey acquired) {
    this.acquired = acquired;
  }

  /** Adds a call, and lets the calls that its owner makes from now on re-enter the key. */
  synchronized void add(HeldLock lock, LockOwner owner) {
    unreleased.add(lock);
    assign(lock, owner);
  }

  /** Adds a nested call. Returns false if it must ask for the lock like any other call. */
  boolean tryReenter(HeldLock lock, LockOwner owner) {
    boolean lost = acquired.lossReason() != null;
    LockType held = acquired.spec.type();
    LockType wanted = lock.spec().type();
    synchronized (this) {
      if (!hasOwner()) {
        return false;
      }
      if (wanted == LockType.WRITE && held == LockType.READ) {
        throw LockRefusedException.writeInsideRead(acquired.key());
      }
      boolean covered = wanted == held || (wanted == LockType.READ && held == LockType.WRITE);
      // A dedupe or once lock turns every other call away, even a nested one.
      if (!covered || (wanted.hasWindow() && !continuesRunningCall(lock.point))) {
        return false;
      }
      // A body that has begun may go on to its super method, but no new body begins.
      if (lost && !(continuesRunningCall(lock.point) && isBodyRunning())) {
        throw LockRefusedException.lost(acquired.key());
      }
      add(lock, owner);
      return true;
    }
  }

  private boolean hasOwner() {
    for (int i = unreleased.size() - 1; i >= 0; i--) {
      if (unreleased.get(i).owner != null) {
        return true;
      }
    }
    return false;
  }

  private boolean continuesRunningCall(InterceptionPoint point) {
    return running().findAny().isPresent()
        && running().allMatch(lock -> point.canFollow(lock.point));
  }

  private boolean isBodyRunning() {
    return running().anyMatch(lock -> lock.point.isBody());
  }

  private Stream<HeldLock> running() {
    return unreleased.stream().filter(lock -> lock.running);
  }

  /** Whether the thread that took the lock is still in one of the calls, or in its transaction. */
  synchronized boolean isOnThread() {
    return unreleased.stream().anyMatch(lock -> lock.owner != null && !lock.leftThread);
  }

  /** The owner that the lock has passed to since every call returned, or null. */
  synchronized @Nullable LockOwner ownerAfterReturn() {
    return unreleased.isEmpty() || running().findAny().isPresent() ? null : unreleased.get(0).owner;
  }

  /** Ends a call's method. From now on only {@code nextOwner}, if any, re-enters through it. */
  synchronized void methodEnded(HeldLock lock, @Nullable LockOwner nextOwner) {
    lock.running = false;
    unassign(lock);
    if (nextOwner != null && !lock.released) {
      assign(lock, nextOwner);
    }
  }

  private void assign(HeldLock lock, LockOwner owner) {
    lock.owner = owner;
    owner.register(acquired);
  }

  private void unassign(HeldLock lock) {
    LockOwner owner = lock.owner;
    if (owner == null) {
      return;
    }
    lock.owner = null;
    for (int i = unreleased.size() - 1; i >= 0; i--) {
      if (owner.isSameAs(unreleased.get(i).owner)) {
        return;
      }
    }
    owner.unregister(acquired);
  }

  synchronized void markRolledBack() {
    rolledBack = true;
  }

  /** The work then counts as completed, whatever its call and its transaction report. */
  synchronized void markMayHaveCommitted() {
    mayHaveCommitted = true;
  }

  CompletableFuture<?> release(HeldLock lock, CallOutcome outcome) {
    CallOutcome overall;
    synchronized (this) {
      if (lock.released) {
        return FutureWaits.DONE;
      }
      lock.released = true;
      methodEnded(lock, null);
      int index = unreleased.lastIndexOf(lock);
      if (index >= 0) {
        unreleased.remove(index);
      }
      if (!lock.isReentry()) {
        firstCallOutcome = outcome;
      }
      if (!unreleased.isEmpty()) {
        return FutureWaits.DONE;
      }
      overall = overallOutcome();
    }
    return acquired.release(overall, lock.spec());
  }

  private CallOutcome overallOutcome() {
    if (mayHaveCommitted) {
      return CallOutcome.COMPLETED;
    }
    boolean undone = rolledBack && firstCallOutcome == CallOutcome.COMPLETED;
    return undone ? CallOutcome.FAILED : firstCallOutcome;
  }

  /** Releases for the calls that an error kept from doing so themselves. */
  void releaseAbandoned() {
    List<HeldLock> locks;
    synchronized (this) {
      locks = new ArrayList<>(unreleased);
    }
    if (locks.isEmpty()) {
      acquired.release(CallOutcome.FAILED, acquired.spec);
    }
    locks.stream()
        .filter(lock -> lock.abandoned)
        .forEach(lock -> release(lock, CallOutcome.FAILED));
  }

  /** The monitor keeps an interrupt from reaching the next piece of work on that thread. */
  synchronized void interruptAfterLoss() {
    for (HeldLock lock : unreleased) {
      if (lock.running && lock.threadToInterrupt != null) {
        lock.threadToInterrupt.interrupt();
      }
    }
  }
}
