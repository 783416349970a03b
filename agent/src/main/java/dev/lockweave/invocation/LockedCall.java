package dev.lockweave.invocation;

import dev.lockweave.async.AsyncWork;
import dev.lockweave.async.ServletAsyncWork;
import dev.lockweave.async.StageRecorder;
import dev.lockweave.hook.InterceptedCall;
import dev.lockweave.lock.CallOutcome;
import dev.lockweave.lock.HeldLock;
import dev.lockweave.lock.LockManager;
import dev.lockweave.lock.LockOwner;
import dev.lockweave.lock.LockRefusedException;
import dev.lockweave.lock.LockSpec.HeldUntil;
import dev.lockweave.lock.LockWait;
import dev.lockweave.store.StoreException;
import dev.lockweave.transaction.LockedBody;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One call of a selected method, from top to bottom. {@link #enter} computes its keys and acquires
 * the locks. The woven method then runs its own body. {@link #exit} releases the locks and applies
 * {@code on-lost}, or puts that off until a returned future or an open transaction has ended.
 */
final class LockedCall implements InterceptedCall {
  private final Invocation invocation;
  private final LockManager lockManager;
  private final List<TransactionLocks> transactions;
  private final LockOwner owner;
  private final CallLocks locks;
  private final List<RuleKeys> keys;
  private final @Nullable StageRecorder stages;
  private @Nullable Runnable stopRecordingStages;
  private long servletMark;
  private @Nullable AsyncWork asyncResponse;

  /** The call re-enters what {@code caller} and the open {@code transactions} already hold. */
  LockedCall(
      Invocation invocation,
      LockManager lockManager,
      List<RuleKeys> keys,
      LockOwner caller,
      List<TransactionLocks> transactions) {
    this.invocation = invocation;
    this.lockManager = lockManager;
    this.keys = keys;
    this.transactions = transactions;
    this.owner = TransactionLocks.within(caller, transactions);
    this.locks = new CallLocks(invocation.target(), lockManager);
    this.stages =
        invocation.target().mayReturnCompletableFuture && anyLockAwaitsWork(keys)
            ? StageRecorder.forCall()
            : null;
  }

  private static boolean anyLockAwaitsWork(List<RuleKeys> keys) {
    return keys.stream()
        .map(RuleKeys::spec)
        .anyMatch(spec -> !spec.observed && spec.heldUntil != HeldUntil.METHOD_RETURNS);
  }

  /** Returns null if no rule applies. If it throws, the body must not run and no lock is held. */
  static @Nullable InterceptedCall enter(Invocation invocation, LockManager lockManager)
      throws Throwable {
    // 1. Compute every key first, so that a call with a bad one waits for no lock.
    List<RuleKeys> keys = invocation.computeKeys();
    if (keys.isEmpty()) {
      return null;
    }
    List<TransactionLocks> open = invocation.transactionsOfThread(lockManager);
    return new LockedCall(invocation, lockManager, keys, LockOwner.ofCurrentThread(), open).begin();
  }

  InterceptedCall begin() throws Throwable {
    try {
      // 2. Acquire the locks, in the order of the rules.
      for (RuleKeys ruleKeys : keys) {
        acquire(ruleKeys);
      }
      // 3. The body runs when this method has returned.
      beforeBody();
      return this;
    } catch (BusyException busy) {
      lockManager.awaitStore(releaseUnused());
      return new SkippedCall(busy.applyPolicy(invocation));
    } catch (Throwable failure) {
      lockManager.awaitStore(releaseUnused());
      throw failure;
    }
  }

  private void acquire(RuleKeys ruleKeys) {
    LockWait wait = newWait(ruleKeys);
    try {
      wait.await(ruleKeys.startAcquiring(wait));
    } catch (LockRefusedException | StoreException failure) {
      throw ruleKeys.reportFailure(failure, wait);
    }
  }

  LockWait newWait(RuleKeys ruleKeys) {
    return locks.newWait(ruleKeys.spec(), owner, invocation.point());
  }

  /** Runs on the body's thread. If it returns, {@link #afterBody} must follow. */
  void beforeBody() {
    locks.throwIfLostWhileWaiting();
    locks.interruptOnLossWhereAsked();
    servletMark = ServletAsyncWork.mark();
    asyncResponse = invocation.workOfAsyncResponse();
    invocation.warnIfLockedInsideTransaction(locks, transactions);
    // At an interceptor the method's own transaction has not begun yet. The body joins it later.
    if (invocation.isAtBody()) {
      locks.join(TransactionLocks.joinedAutomatically(transactions));
      locks.body = invocation.enterBody(locks);
    }
    stopRecordingStages = stages == null ? null : stages.recordOnThisThread();
  }

  @Override
  public boolean skipsBody() {
    return false;
  }

  @Override
  public @Nullable Object exit(@Nullable Object result, @Nullable Throwable thrown)
      throws Throwable {
    boolean failed = thrown != null;
    try {
      afterBody(thrown);
      // 4. If the work goes on behind a future or the like, the rest happens when that completes.
      AsyncWork work =
          failed
              ? null
              : ResultFollower.workOf(
                  result, servletMark, asyncResponse, stages, invocation, keys, locks, lockManager);
      if (work != null && !work.isDone()) {
        lockManager.awaitStore(locks.methodReturned(HeldLock::detachFromOwner));
        Object standIn = work.follow(locks, result, invocation.target().returnType());
        return locks.areOnlyObserved() ? result : standIn;
      }
      failed |= work != null && work.hasFailed();
      // 5. Release. A lock that an open transaction still needs passes to it instead.
      lockManager.awaitStore(locks.workEnded(failed));
    } catch (RuntimeException | Error agentFailure) {
      locks.abandon();
      if (thrown == null) {
        throw agentFailure;
      }
    }
    // 6. Apply on-lost. The body's own exception takes precedence.
    if (!failed) {
      locks.throwIfLost();
    } else if (thrown != null && !invocation.isAtBody()) {
      CommitGuard.rethrowBodyFailureHiddenBy(thrown);
    }
    return result;
  }

  void afterBody(@Nullable Throwable thrown) {
    if (stopRecordingStages != null) {
      stopRecordingStages.run();
    }
    LockedBody body = locks.body;
    if (body != null) {
      locks.bodyFailure = thrown;
      // The body may have begun a transaction, or written to a connection, for its caller to
      // commit.
      locks.join(TransactionLocks.of(body.exit(), lockManager));
    }
  }

  void joinTransactionsOfThread() {
    locks.join(TransactionLocks.joinedAutomatically(TransactionLocks.ofCurrentThread(lockManager)));
  }

  /** The method has returned a publisher or has suspended. Its nested calls still re-enter. */
  CompletableFuture<?> continueOffThread() {
    return locks.methodReturned(HeldLock::detachFromThread);
  }

  CompletableFuture<?> workEnded(boolean failed) {
    return locks.workEnded(failed);
  }

  /** Releases whatever was acquired for a body that will not run. */
  CompletableFuture<?> releaseUnused() {
    return locks.end(CallOutcome.NEVER_RAN);
  }

  void throwIfLost() {
    locks.throwIfLost();
  }

  LockOwner owner() {
    return owner;
  }

  /** Null before the body, and for a call that was intercepted in front of its method. */
  @Nullable LockedBody body() {
    return locks.body;
  }
}
