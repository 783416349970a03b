package dev.lockweave.invocation;

import dev.lockweave.async.CompletionListener;
import dev.lockweave.lock.CallOutcome;
import dev.lockweave.lock.FutureWaits;
import dev.lockweave.lock.HeldLock;
import dev.lockweave.lock.InterceptionPoint;
import dev.lockweave.lock.LockManager;
import dev.lockweave.lock.LockOwner;
import dev.lockweave.lock.LockSpec;
import dev.lockweave.lock.LockSpec.HeldUntil;
import dev.lockweave.lock.LockWait;
import dev.lockweave.lock.OnLost;
import dev.lockweave.text.Printable;
import dev.lockweave.transaction.LockedBody;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The locks that one call holds, and the transactions that it is part of. It decides when each lock
 * is released, and what a lost one means for the call. It refers to none of the call's arguments,
 * which asynchronous work may outlive.
 */
final class CallLocks implements CompletionListener {
  private final TargetMethod target;
  private final LockManager lockManager;

  /** In the order of acquisition. It does not change once the last wait has ended. */
  private final List<HeldLock> held = new ArrayList<>(1);

  /** Null until the body starts. Sessions refer to it only weakly, so this keeps it alive. */
  @Nullable LockedBody body;

  /** What the body threw. */
  volatile @Nullable Throwable bodyFailure;

  // Guarded by this.
  private final List<TransactionLocks> openTransactions = new ArrayList<>(0);
  private @Nullable CallOutcome outcome;

  CallLocks(TargetMethod target, LockManager lockManager) {
    this.target = target;
    this.lockManager = lockManager;
  }

  LockWait newWait(LockSpec spec, LockOwner owner, InterceptionPoint point) {
    return lockManager.newWait(spec, owner, point, held);
  }

  TargetMethod target() {
    return target;
  }

  Stream<HeldLock> stream() {
    return held.stream();
  }

  /** Whether any lock is to be held for work that goes on after the method has returned. */
  boolean outlastMethod() {
    for (HeldLock lock : held) {
      if (lock.spec().heldUntil != HeldUntil.METHOD_RETURNS) {
        return true;
      }
    }
    return false;
  }

  boolean areOnlyObserved() {
    return held.stream().allMatch(lock -> lock.spec().observed);
  }

  boolean anyRule(Predicate<LockSpec> test) {
    for (int i = 0; i < held.size(); i++) {
      if (test.test(held.get(i).spec())) {
        return true;
      }
    }
    return false;
  }

  void interruptOnLossWhereAsked() {
    for (HeldLock lock : held) {
      if (lock.spec().onLost == OnLost.INTERRUPT) {
        lock.interruptOnLoss();
      }
    }
  }

  void join(List<TransactionLocks> transactions) {
    for (TransactionLocks transaction : transactions) {
      synchronized (this) {
        if (openTransactions.contains(transaction)) {
          continue;
        }
        openTransactions.add(transaction);
      }
      transaction.add(this);
    }
  }

  synchronized List<TransactionLocks> openTransactions() {
    return new ArrayList<>(openTransactions);
  }

  /** Whether the call's work, or a transaction that it is part of, has yet to end. */
  synchronized boolean areInUse() {
    return outcome == null || isInTransaction();
  }

  synchronized boolean isInTransaction() {
    return !openTransactions.isEmpty();
  }

  /** The method has returned and its work goes on. The locks that it keeps go to {@code keep}. */
  CompletableFuture<?> methodReturned(Consumer<HeldLock> keep) {
    return releaseUpTo(HeldUntil.METHOD_RETURNS, CallOutcome.COMPLETED, keep);
  }

  /** Completes as soon as the call may return, as {@link HeldLock#release} does. */
  @Override
  public CompletableFuture<?> workEnded(boolean failed) {
    return end(failed ? CallOutcome.FAILED : CallOutcome.COMPLETED);
  }

  /** Releases the locks, except those that pass to an open transaction until that ends. */
  synchronized CompletableFuture<?> end(CallOutcome how) {
    outcome = how;
    if (openTransactions.isEmpty()) {
      return releaseAll(how);
    }
    if (transactionsNeedNoLock()) {
      CompletableFuture<?> released = releaseAll(how);
      HeldLock.confirm(stream()).thenRun(this::leaveTransactionsUnlessLost);
      return released;
    }
    if (earlierCallHoldsSameLocks()) {
      openTransactions.forEach(transaction -> transaction.remove(this));
      return releaseAll(how);
    }
    LockOwner transaction = openTransactions.get(0).owner();
    return releaseUpTo(HeldUntil.WORK_ENDS, how, lock -> lock.transferTo(transaction));
  }

  private boolean transactionsNeedNoLock() {
    return held.stream()
        .noneMatch(lock -> lock.isReentry() || lock.spec().heldUntil == HeldUntil.TRANSACTION_ENDS);
  }

  /** A batch may make a million calls in one transaction, and the first holds the locks for all. */
  private boolean earlierCallHoldsSameLocks() {
    return openTransactions.stream().allMatch(transaction -> transaction.hasEarlierCallLike(this))
        && (body == null || !body.isNeededForCommit());
  }

  synchronized CompletableFuture<?> transactionEnded(
      TransactionLocks transaction, boolean committed) {
    openTransactions.remove(transaction);
    if (!committed) {
      held.forEach(HeldLock::markRolledBack);
    }
    return outcome == null ? FutureWaits.DONE : end(outcome);
  }

  /** The call stays in its transactions only if it has lost a lock, so that they do not commit. */
  private synchronized void leaveTransactionsUnlessLost() {
    if (firstLoss(spec -> true) == null) {
      openTransactions.forEach(transaction -> transaction.remove(this));
    }
  }

  private CompletableFuture<?> releaseAll(CallOutcome how) {
    return releaseUpTo(HeldUntil.TRANSACTION_ENDS, how, lock -> {});
  }

  /** Releases the locks that are held no longer than {@code reached}. */
  private CompletableFuture<?> releaseUpTo(
      HeldUntil reached, CallOutcome how, Consumer<HeldLock> keep) {
    try {
      List<CompletableFuture<?>> releases = new ArrayList<>(1);
      for (HeldLock lock : inReleaseOrder()) {
        if (lock.spec().heldUntil.compareTo(reached) <= 0) {
          releases.add(lock.release(how));
        } else {
          keep.accept(lock);
        }
      }
      return FutureWaits.allOf(releases);
    } catch (RuntimeException | Error cutShort) {
      abandon();
      throw cutShort;
    }
  }

  /**
   * The last rule's locks come first, so that a call which is let in finds the rest free. One
   * rule's keys come in the order of acquisition, so that each can be handed over to the same next
   * call.
   */
  private List<HeldLock> inReleaseOrder() {
    if (held.size() == 1) {
      return held;
    }
    List<HeldLock> order = new ArrayList<>(held.size());
    int end = held.size();
    for (int i = end - 1; i >= 0; i--) {
      if (i == 0 || !held.get(i - 1).spec().equals(held.get(i).spec())) {
        order.addAll(held.subList(i, end));
        end = i;
      }
    }
    return order;
  }

  /**
   * Has the locks released in the background, after an error such as a full heap kept the call from
   * doing so. If a transaction is open, its end releases them. This method allocates nothing.
   */
  synchronized void abandon() {
    if (outcome == null) {
      outcome = CallOutcome.FAILED;
    }
    for (int i = 0; i < held.size() && openTransactions.isEmpty(); i++) {
      held.get(i).abandon();
    }
  }

  /** Asks the store whether the locks that a commit depends on are still held. */
  static CompletableFuture<?> confirmForCommit(List<CallLocks> calls) {
    return HeldLock.confirm(
        calls.stream()
            .flatMap(CallLocks::stream)
            .filter(lock -> lock.spec().onLost.preventsCommit()));
  }

  /** This method allocates nothing, because a full heap may be what cut the commit short. */
  void keepForUnansweredCommit() {
    for (int i = 0; i < held.size(); i++) {
      held.get(i).keepForUnansweredCommit();
    }
  }

  @Override
  public void awaitStore(CompletableFuture<?> reply) {
    lockManager.awaitStore(reply);
  }

  /** A lock can be lost while the call waits for the next one. */
  void throwIfLostWhileWaiting() {
    boolean acquiredAny = false;
    for (HeldLock lock : held) {
      acquiredAny |= !lock.isReentry() && !lock.spec().observed;
    }
    String loss = acquiredAny ? firstLoss(spec -> true) : null;
    if (loss != null) {
      throw ApiException.LOST.create(target, loss + " The method did not run.", null);
    }
  }

  @Override
  public void throwIfLost() {
    String loss =
        firstLoss(
            spec ->
                spec.onLost.alwaysFailsCall()
                    || (spec.onLost.preventsCommit() && isInTransaction()));
    if (loss != null) {
      throw ApiException.LOST.create(target, loss, null);
    }
  }

  /** A sentence about the first lost lock among those of the given rules, or null. */
  @Nullable String firstLoss(Predicate<LockSpec> rules) {
    for (HeldLock lock : held) {
      String reason = rules.test(lock.spec()) ? lock.lossReason() : null;
      if (reason != null) {
        return "Rule '"
            + lock.spec().name
            + "' lost the lock "
            + Printable.text(lock.key())
            + ": "
            + reason
            + ".";
      }
    }
    return null;
  }
}
