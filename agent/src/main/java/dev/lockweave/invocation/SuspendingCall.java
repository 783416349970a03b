package dev.lockweave.invocation;

import dev.lockweave.async.CallbackExecutor;
import dev.lockweave.async.KotlinContinuation;
import dev.lockweave.async.KotlinResults;
import dev.lockweave.hook.InterceptedCall;
import dev.lockweave.hook.MethodHook;
import dev.lockweave.lock.LockManager;
import dev.lockweave.lock.LockOwner;
import dev.lockweave.transaction.LockedBody;
import dev.lockweave.transaction.OpenTransactions;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A call of a Kotlin {@code suspend} function. The coroutine suspends while it waits for its locks.
 * The function is then called again with a continuation of the agent's, which hears of its end.
 */
final class SuspendingCall implements InterceptedCall {
  /** While it is zero, resuming a coroutine costs no search for its locks. */
  private static final AtomicInteger RUNNING = new AtomicInteger();

  private final Invocation invocation;
  private final KotlinContinuation caller;
  private final DeferredCall call;

  private SuspendingCall(Invocation invocation, LockManager lockManager, List<RuleKeys> keys) {
    this.invocation = invocation;
    this.caller = new KotlinContinuation(invocation.lastArgument());
    // Other coroutines share the thread, so only one that is part of its work re-enters its locks.
    boolean belongsToThread = caller.belongsToThread();
    LockOwner owner = belongsToThread ? LockOwner.ofCurrentThread().fork() : LockOwner.create();
    DeferredCall enclosing = caller.findAttachment(DeferredCall.class);
    List<TransactionLocks> transactions =
        new ArrayList<>(
            TransactionLocks.of(
                OpenTransactions.ofSubscriber(caller.reactorContext()), lockManager));
    transactions.addAll(invocation.transactionsOfThread(lockManager));
    LockedCall locked =
        new LockedCall(
            invocation,
            lockManager,
            keys,
            enclosing == null ? owner : owner.within(enclosing.owner()),
            transactions);
    this.call = new DeferredCall(invocation, locked, keys, this::callAgain);
  }

  static @Nullable InterceptedCall enter(Invocation invocation, LockManager lockManager) {
    if (DeferredCall.isAlreadyLocked(invocation)) {
      return null;
    }
    List<RuleKeys> keys = invocation.computeKeys();
    return keys.isEmpty() ? null : new SuspendingCall(invocation, lockManager, keys);
  }

  /**
   * Lets a resumed coroutine's ordinary calls re-enter its locks, and its commits check them,
   * whichever thread it is on now.
   */
  static MethodHook resumptionHook() {
    return MethodHook.of(
        "kotlin.coroutines.jvm.internal.BaseContinuationImpl#resumeWith",
        (continuation, args) -> {
          if (continuation == null || RUNNING.get() == 0) {
            return null;
          }
          KotlinContinuation resumed = new KotlinContinuation(continuation);
          DeferredCall call = resumed.findAttachment(DeferredCall.class);
          Runnable stopSharing =
              (call != null ? call.owner() : LockOwner.create()).shareWithCurrentThread();
          Runnable stopChecking = LockedBody.resume(() -> bodiesWaitingFor(resumed));
          return (result, thrown) -> {
            stopChecking.run();
            stopSharing.run();
            return result;
          };
        });
  }

  private static List<LockedBody> bodiesWaitingFor(KotlinContinuation coroutine) {
    return coroutine.attachmentsOfWaitingCalls(DeferredCall.class).stream()
        .map(DeferredCall::lockedBody)
        .filter(Objects::nonNull)
        .collect(Collectors.toList());
  }

  @Override
  public boolean skipsBody() {
    return true;
  }

  @Override
  public @Nullable Object exit(@Nullable Object unused, @Nullable Throwable none) throws Throwable {
    RUNNING.incrementAndGet();
    CompletableFuture<?> acquired = call.acquire();
    if (acquired.isDone()) {
      return run();
    }
    // As with an interrupt, a cancellation ends only the wait for a busy lock.
    Runnable stopListening = caller.onCancellation(call::stopWaiting);
    acquired.thenRun(
        () -> {
          stopListening.run();
          caller.dispatch(this::runAndResume);
        });
    return caller.suspended();
  }

  private void runAndResume() {
    Object value;
    try {
      value = run();
    } catch (Throwable failure) {
      caller.resume(null, failure);
      return;
    }
    if (!caller.suspended().equals(value)) {
      caller.resume(boxed(value), null);
    }
  }

  /** Returns or throws as the function would, or says that the caller will be resumed later. */
  private @Nullable Object run() throws Throwable {
    Throwable failure = call.wasBusy() ? caller.cancellation() : null;
    Object value = null;
    try {
      value = failure == null ? call.run() : null;
    } catch (Throwable thrown) {
      failure = thrown;
    }
    if (caller.suspended().equals(value)) {
      return value;
    }
    CompletableFuture<?> released = end(failure);
    if (!released.isDone()) {
      resumeAfter(released, failure == null ? boxed(value) : null, failure);
      return caller.suspended();
    }
    if (failure != null) {
      throw failure;
    }
    call.throwIfLost();
    return value;
  }

  private @Nullable Object boxed(@Nullable Object returned) {
    return KotlinResults.forContinuation(returned, invocation.target().valueType());
  }

  private @Nullable Object callAgain() throws Throwable {
    return invocation.proceedWithLastArgument(
        caller.wrap(call, (value, failure) -> resumeAfter(end(failure), value, failure)));
  }

  private CompletableFuture<?> end(@Nullable Throwable failure) {
    RUNNING.decrementAndGet();
    return call.workEnded(failure != null);
  }

  private void resumeAfter(
      CompletableFuture<?> released, @Nullable Object value, @Nullable Throwable failure) {
    CallbackExecutor.after(released)
        .thenRun(() -> caller.dispatch(() -> resumeUnlessLost(value, failure)));
  }

  private void resumeUnlessLost(@Nullable Object value, @Nullable Throwable failure) {
    Throwable outcome = failure;
    try {
      if (failure == null) {
        call.throwIfLost();
      }
    } catch (RuntimeException lost) {
      outcome = lost;
    }
    caller.resume(value, outcome);
  }
}
