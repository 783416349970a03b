package dev.lockweave.lock;

import dev.lockweave.host.Log;
import dev.lockweave.metrics.ObservedCalls;
import dev.lockweave.store.HolderInfo;
import dev.lockweave.store.StoreReply;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The time for which an observed call would have held one key. It excludes nobody. */
final class Observation extends AcquiredKey {
  /** Observed calls claim keys of their own, so that they never hold back an enforced call. */
  static final String KEY_PREFIX = "lockweave-observe:";

  /** A pool may rename the thread before the store is told. */
  final String threadName;

  private final String key;
  private final ObservedCalls counts;
  private final OverlapChecker checker;

  /** Null while the call runs. */
  private volatile @Nullable CallOutcome outcome;

  /** It is written before {@link #outcome}, and read after it. */
  private long endedAt;

  /** Whether the timer's thread has seen the start. Only that thread uses it. */
  boolean startSeen;

  private boolean finished;

  Observation(
      LockSpec spec, Thread thread, String key, ObservedCalls counts, OverlapChecker checker) {
    super(spec, thread);
    this.threadName = thread.getName();
    this.key = key;
    this.counts = counts;
    this.checker = checker;
  }

  @Override
  String key() {
    return key;
  }

  @Override
  void startTracking() {
    checker.started(this);
  }

  @Override
  CompletableFuture<?> release(CallOutcome how, LockSpec lastCall) {
    endedAt = System.nanoTime();
    outcome = how;
    checker.ended(this);
    return FutureWaits.DONE;
  }

  /** Left to the timer's thread, because with many rules each histogram is a few cache misses. */
  void recordHoldTime() {
    if (outcome != CallOutcome.NEVER_RAN) {
      spec.metrics.holds.record(endedAt - heldSince);
    }
  }

  boolean keepsWindow() {
    CallOutcome how = outcome;
    return how != null && how.keepsWindow(spec.type());
  }

  /** Nothing more is to be done for the call. A repeat is ignored. */
  synchronized void finish() {
    if (!finished) {
      finished = true;
      checker.finished();
    }
  }

  /** Counts what the store said about the key. The reply is null if it did not answer. */
  void recordFinding(@Nullable StoreReply reply) {
    if (reply == null) {
      counts.unchecked.increment();
    } else if (reply.status == StoreReply.Status.BUSY) {
      String lockKey = key.substring(KEY_PREFIX.length());
      spec.metrics.overlapped.count(lockKey);
      counts.overlaps.increment();
      spec.metrics.overlapLog.log(Log::warn, () -> describeOverlap(lockKey, reply.holder));
    }
  }

  private String describeOverlap(String lockKey, String holder) {
    return "Rule '"
        + spec.name
        + "' would have held back a call on "
        + lockKey
        + " in "
        + counts.method
        + (holder.isEmpty() ? "" : ", taken by " + HolderInfo.describe(holder))
        + ".";
  }

  // The call does not depend on its key, so there is nothing that it could lose.

  @Override
  @Nullable String lossReason() {
    return null;
  }

  @Override
  CompletableFuture<?> renew() {
    return FutureWaits.DONE;
  }

  @Override
  void loseIfTooShortForCommit() {}

  @Override
  void keepForUnansweredCommit() {}
}
