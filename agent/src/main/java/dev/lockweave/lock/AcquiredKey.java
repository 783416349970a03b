package dev.lockweave.lock;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A key that a call has acquired, and that it shares with the calls nested in it. It is a {@link
 * Lease} under an enforced rule, and an {@link Observation} under one that only observes.
 */
abstract class AcquiredKey {
  final LockSpec spec;

  /** The thread that asked for the key. */
  final Thread thread;

  final long heldSince = System.nanoTime();
  final NestedCalls calls = new NestedCalls(this);

  private volatile boolean abandoned;

  AcquiredKey(LockSpec spec, Thread thread) {
    this.spec = spec;
    this.thread = thread;
  }

  abstract String key();

  /** From now on a background thread looks after the key, until it has been released. */
  abstract void startTracking();

  /**
   * Ends the hold, after the last of its calls. The result completes normally, as soon as that call
   * may return.
   */
  abstract CompletableFuture<?> release(CallOutcome outcome, LockSpec lastCall);

  /** Why the lock is gone, or null while it is held. */
  abstract @Nullable String lossReason();

  /** Brings {@link #lossReason} up to date. Always completes normally. */
  abstract CompletableFuture<?> renew();

  /** Counts the lock as lost if it could expire while a commit is on its way. */
  abstract void loseIfTooShortForCommit();

  /** Puts off the release, and any hand-over, until a commit that began by now has had its time. */
  abstract void keepForUnansweredCommit();

  /** Records the call that acquired the key. */
  final void startHolding(HeldLock firstCall, LockOwner owner) {
    try {
      startTracking();
      calls.add(firstCall, owner);
    } catch (RuntimeException | Error cutShort) {
      firstCall.abandon();
      throw cutShort;
    }
  }

  /**
   * Asks the next sweep to finish a release that was cut short or put off. It allocates nothing.
   */
  final void abandon() {
    abandoned = true;
  }

  final boolean isAbandoned() {
    return abandoned;
  }
}
