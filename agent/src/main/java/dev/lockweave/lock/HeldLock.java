package dev.lockweave.lock;

import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One call's hold on one key. Nested calls on that key each have their own, on the same lease. */
public final class HeldLock {
  final InterceptionPoint point;
  private final LockSpec spec;
  private final AcquiredKey acquired;
  private final NestedCalls calls;
  private final boolean reentry;

  volatile boolean abandoned;

  // Guarded by calls.
  /** Whose later calls may re-enter the lock; null if nobody's may. */
  @Nullable LockOwner owner;

  @Nullable Thread threadToInterrupt;
  boolean running = true;
  boolean leftThread;
  boolean released;

  HeldLock(LockSpec spec, AcquiredKey acquired, InterceptionPoint point, boolean reentry) {
    this.spec = spec;
    this.acquired = acquired;
    this.calls = acquired.calls;
    this.point = point;
    this.reentry = reentry;
  }

  public String key() {
    return acquired.key();
  }

  public LockSpec spec() {
    return spec;
  }

  /** Whether an enclosing call acquired the lock, so that this one did not ask the store. */
  public boolean isReentry() {
    return reentry;
  }

  /** The {@link System#nanoTime} at which the outermost call acquired the lock. */
  public long heldSince() {
    return acquired.heldSince;
  }

  /** Why the lock is gone, as far as this node knows; null while it is held. */
  public @Nullable String lossReason() {
    return acquired.lossReason();
  }

  /**
   * Asks the store about these locks, once for each lease, so that {@link #lossReason} is up to
   * date. Always completes normally.
   */
  public static CompletableFuture<?> confirm(Stream<HeldLock> locks) {
    return FutureWaits.allOf(
        locks
            .map(lock -> lock.acquired)
            .distinct()
            .map(AcquiredKey::renew)
            .collect(Collectors.toList()));
  }

  /** To be called after {@link #confirm}: the lock is lost unless it will outlast a commit. */
  public void loseIfTooShortForCommit() {
    acquired.loseIfTooShortForCommit();
  }

  /**
   * Keeps the lock for a while after its call has ended, and a dedupe key for its whole window. It
   * allocates nothing.
   */
  public void keepForUnansweredCommit() {
    if (spec.type().hasWindow()) {
      calls.markMayHaveCommitted();
    } else {
      acquired.keepForUnansweredCommit();
    }
  }

  /** Interrupts the current thread if the lock is lost before the method has returned. */
  public void interruptOnLoss() {
    synchronized (calls) {
      threadToInterrupt = Thread.currentThread();
    }
  }

  /** The call goes on, but no longer on this thread, as when it has returned a publisher. */
  public void detachFromThread() {
    synchronized (calls) {
      threadToInterrupt = null;
      leftThread = true;
    }
  }

  /**
   * The method has returned and its work goes on elsewhere, so its caller's next call must wait.
   */
  public void detachFromOwner() {
    calls.methodEnded(this, null);
  }

  /** The method has returned, and only the later calls of this transaction re-enter the lock. */
  public void transferTo(LockOwner transaction) {
    calls.methodEnded(this, transaction);
  }

  /** The call's work was rolled back, so it counts as failed however the outermost call ends. */
  public void markRolledBack() {
    calls.markRolledBack();
  }

  /**
   * Ends this call's hold. The result completes normally, as soon as the call may return. That is
   * at once, unless someone could tell that the store has yet to answer.
   */
  public CompletableFuture<?> release(CallOutcome outcome) {
    try {
      return calls.release(this, outcome);
    } catch (RuntimeException | Error cutShort) {
      abandon();
      throw cutShort;
    }
  }

  /** Leaves the release to the timer's thread. It allocates nothing, so it works on a full heap. */
  public void abandon() {
    abandoned = true;
    acquired.abandon();
  }
}
