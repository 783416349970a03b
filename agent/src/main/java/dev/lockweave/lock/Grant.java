package dev.lockweave.lock;

import dev.lockweave.host.Log;
import dev.lockweave.store.LockType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One caller's possession of a key, shared by the calls nested in it. */
final class Grant {
  private static final CompletableFuture<?> AT_ONCE = CompletableFuture.completedFuture(null);

  final LockSpec demand;
  final long since = System.nanoTime();
  private final LockOwner caller;
  private final LocalWaitQueue line;
  private final Lease tenure;
  private final AtomicBoolean seated = new AtomicBoolean(true);

  private final List<HeldLock> running = new ArrayList<>(2);
  private final List<HeldLock> reenterable = new ArrayList<>(2);
  private @Nullable HeldLock outermost;
  private CallOutcome ending = CallOutcome.NEVER_RAN;
  private boolean rolledBack;
  private int open;
  private @Nullable String holder;
  private volatile boolean finished;
  private volatile boolean warned;
  volatile @Nullable String loss;

  Grant(
      LockSpec demand,
      LockOwner caller,
      LocalWaitQueue line,
      Lease tenure,
      @Nullable String holder) {
    this.demand = demand;
    this.caller = caller;
    this.line = line;
    this.tenure = tenure;
    this.holder = holder;
  }

  String key() {
    return tenure.claim.key;
  }

  /** Made on demand, because most grants that were handed over end before anyone asks. */
  synchronized String holder() {
    if (holder == null) {
      holder = line.locks.holderText(demand, caller);
    }
    return holder;
  }

  Thread thread() {
    return caller.thread;
  }

  /** Whether the thread that took the lock is still in the call, or in its transaction. */
  synchronized boolean isOnThread() {
    return reenterable.stream().anyMatch(hold -> !hold.leftThread);
  }

  boolean isLong(long now) {
    return now - since > demand.warnHoldNanos && !demand.observed;
  }

  void warnIfLong(long now) {
    if (isLong(now) && !warned) {
      warned = true;
      new LongHold(this).log(finished);
    }
  }

  synchronized HeldLock enter(LockOwner entrant, InterceptionPoint passage) {
    HeldLock hold = new HeldLock(this, passage);
    if (outermost == null) {
      outermost = hold;
    }
    running.add(hold);
    list(hold, entrant);
    open++;
    return hold;
  }

  /** A share for a nested call, or null if that call must ask for the lock like any other. */
  @Nullable HeldLock reenter(LockType type, LockOwner entrant, InterceptionPoint passage) {
    boolean lost = loss() != null && !demand.observed;
    LockType held = demand.terms.type;
    synchronized (this) {
      if (reenterable.isEmpty()) {
        return null;
      }
      if (type == LockType.WRITE && held == LockType.READ) {
        throw new LockRefusedException(
            LockRefusedException.Reason.WRITE_INSIDE_READ, key(), "", -1);
      }
      boolean covered = type == held || (type == LockType.READ && held == LockType.WRITE);
      if (!covered || (type.hasWindow() && !isSameCall(passage))) {
        return null;
      }
      // A method that has begun goes on to its super method; one that has not does not begin.
      if (lost
          && !(isSameCall(passage) && running.stream().anyMatch(hold -> hold.passage.isBody))) {
        throw new LockRefusedException(LockRefusedException.Reason.LOST, key(), "", -1);
      }
      return enter(entrant, passage);
    }
  }

  private boolean isSameCall(InterceptionPoint passage) {
    return !running.isEmpty() && running.stream().allMatch(hold -> passage.canFollow(hold.passage));
  }

  synchronized void interruptOnLoss(HeldLock hold, Thread thread) {
    hold.interruptOnLoss = thread;
  }

  synchronized void leaveThread(HeldLock hold) {
    hold.interruptOnLoss = null;
    hold.leftThread = true;
  }

  synchronized void rolledBack() {
    rolledBack = true;
  }

  synchronized void leaveTo(HeldLock hold, LockOwner heir) {
    leaveCaller(hold);
    if (!hold.released) {
      list(hold, heir);
    }
  }

  private void list(HeldLock hold, LockOwner flow) {
    hold.listedIn = flow.grants;
    reenterable.add(hold);
    flow.grants.put(key(), this);
  }

  @SuppressWarnings("ReferenceEquality") // Each flow has its own map.
  synchronized void leaveCaller(HeldLock hold) {
    removeLast(running, hold);
    Map<String, Grant> flow = hold.listedIn;
    if (flow == null) {
      return;
    }
    hold.listedIn = null;
    removeLast(reenterable, hold);
    for (HeldLock other : reenterable) {
      if (other.listedIn == flow) {
        return;
      }
    }
    flow.remove(key(), this);
  }

  private static void removeLast(List<HeldLock> holds, HeldLock hold) {
    int depth = holds.lastIndexOf(hold);
    if (depth >= 0) {
      holds.remove(depth);
    }
  }

  CompletableFuture<?> release(HeldLock hold, CallOutcome how) {
    CallOutcome verdict;
    synchronized (this) {
      if (hold.released) {
        return AT_ONCE;
      }
      hold.released = true;
      leaveCaller(hold);
      if (hold.equals(outermost)) {
        ending = how;
      }
      if (--open > 0) {
        return AT_ONCE;
      }
      verdict = rolledBack && ending == CallOutcome.COMPLETED ? CallOutcome.FAILED : ending;
    }
    return finish(verdict);
  }

  CompletableFuture<?> finish(CallOutcome how) {
    tenure.checkClock();
    finished = true;
    if (how != CallOutcome.NEVER_RAN) {
      long now = System.nanoTime();
      demand.tally.holds.record(now - since);
      warnIfLong(now);
    }
    boolean keepWindow = how.keepsWindow(demand.terms.type);
    CompletableFuture<?> released =
        seated.getAndSet(false) ? line.leave(demand, tenure, keepWindow) : tenure.end(keepWindow);
    return demand.observed ? AT_ONCE : released;
  }

  @Nullable String loss() {
    if (!finished) {
      tenure.checkClock();
    }
    return loss;
  }

  CompletableFuture<?> confirm() {
    return finished || demand.observed ? AT_ONCE : tenure.renew();
  }

  /** Tells of the loss, and lets the next local waiter ask: this call may be stuck for good. */
  void lost(String reason) {
    if (!demand.observed) {
      demand.tally.countLoss();
      Log.error(
          "Rule '"
              + demand.name
              + "' lost the lock "
              + key()
              + ", held by thread '"
              + caller.thread.getName()
              + "': "
              + reason
              + ". Another call may overlap this one.");
    }
    // Under the monitor, so that the interrupt cannot land on the thread's next piece of work.
    synchronized (this) {
      for (HeldLock hold : running) {
        if (hold.interruptOnLoss != null) {
          hold.interruptOnLoss.interrupt();
        }
      }
    }
    if (seated.getAndSet(false)) {
      line.vacate();
    }
  }
}
