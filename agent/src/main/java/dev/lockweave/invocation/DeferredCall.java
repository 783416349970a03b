package dev.lockweave.invocation;

import dev.lockweave.async.CallbackExecutor;
import dev.lockweave.lock.FutureWaits;
import dev.lockweave.lock.LockOwner;
import dev.lockweave.lock.LockRefusedException;
import dev.lockweave.lock.LockWait;
import dev.lockweave.store.StoreException;
import dev.lockweave.transaction.LockedBody;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Takes a {@link LockedCall} through its steps without blocking a thread while it waits for a lock.
 * The body is run later, by calling the method again. The work may be cancelled at any moment.
 */
final class DeferredCall {
  /** The method's body, to be run once the locks are held. */
  interface Body {
    @Nullable Object run() throws Throwable;
  }

  /** Set from just before a body is run until it reaches its own advice, which must let it pass. */
  private static final ThreadLocal<@Nullable DeferredCall> ABOUT_TO_RUN = new ThreadLocal<>();

  private final Invocation invocation;
  private final LockedCall call;
  private final List<RuleKeys> keys;
  private final Body body;

  private volatile @Nullable Throwable acquireFailure;
  private volatile boolean bodyRun;
  private volatile CompletableFuture<?> releasedOnReturn = FutureWaits.DONE;

  // Guarded by this.
  private boolean ended;
  private boolean stoppedWaiting;
  private @Nullable LockWait currentWait;

  /** The wait or the body's run. A cancellation releases nothing until that has ended. */
  private CompletableFuture<?> currentStep = FutureWaits.DONE;

  DeferredCall(Invocation invocation, LockedCall call, List<RuleKeys> keys, Body body) {
    this.invocation = invocation;
    this.call = call;
    this.keys = keys;
    this.body = body;
  }

  /** Whether this is a deferred call's own run of its method, which holds the locks already. */
  static boolean isAlreadyLocked(Invocation intercepted) {
    DeferredCall deferred = ABOUT_TO_RUN.get();
    if (deferred == null || !deferred.invocation.hasSameMethodAndReceiver(intercepted)) {
      return false;
    }
    if (intercepted.isAtBody()) {
      ABOUT_TO_RUN.remove();
      if (!deferred.invocation.isAtBody()) {
        deferred.call.joinTransactionsOfThread();
      }
    }
    return true;
  }

  /**
   * Completes normally, on a thread that may run the application's code, once the locks are held or
   * have been refused. {@link #run} then has the outcome.
   */
  CompletableFuture<?> acquire() {
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    if (startStep(done, null)) {
      acquireFrom(0, done);
    }
    return done;
  }

  private void acquireFrom(int index, CompletableFuture<Boolean> done) {
    if (index == keys.size()) {
      done.complete(true);
      return;
    }
    RuleKeys ruleKeys = keys.get(index);
    LockWait wait;
    try {
      wait = call.newWait(ruleKeys);
    } catch (RuntimeException | Error failure) {
      giveUp(failure, done);
      return;
    }
    if (!startStep(done, wait) || hasStoppedWaiting()) {
      wait.stopWaiting();
    }
    CompletableFuture<?> acquired =
        wait.awaitAsync(FutureWaits.DONE.thenCompose(now -> ruleKeys.startAcquiring(wait)));
    CallbackExecutor.after(acquired)
        .thenRun(
            () -> {
              try {
                FutureWaits.throwIfFailed(acquired);
              } catch (LockRefusedException | StoreException failure) {
                throw ruleKeys.reportFailure(failure, wait);
              }
            })
        .whenComplete(
            (none, failure) -> {
              if (failure == null) {
                acquireFrom(index + 1, done);
              } else {
                giveUp(FutureWaits.unwrap(failure), done);
              }
            });
  }

  private void giveUp(Throwable failure, CompletableFuture<Boolean> done) {
    acquireFailure = failure;
    CallbackExecutor.after(call.releaseUnused()).thenRun(() -> done.complete(false));
  }

  /**
   * Runs the body, or applies on-busy, or throws why there is no lock. Returns null if the work was
   * cancelled meanwhile.
   */
  @Nullable Object run() throws Throwable {
    CompletableFuture<Boolean> running = new CompletableFuture<>();
    try {
      if (!startStep(running, null)) {
        return null;
      }
      Throwable failure = acquireFailure;
      if (failure instanceof BusyException) {
        return ((BusyException) failure).applyPolicy(invocation);
      }
      if (failure != null) {
        throw failure;
      }
      return runBody();
    } finally {
      running.complete(true);
    }
  }

  private @Nullable Object runBody() throws Throwable {
    call.beforeBody();
    bodyRun = true;
    Runnable stopSharing = call.owner().shareWithCurrentThread();
    ABOUT_TO_RUN.set(this);
    Object result;
    try {
      result = body.run();
    } finally {
      ABOUT_TO_RUN.remove();
      stopSharing.run();
      call.afterBody(null);
    }
    releasedOnReturn = call.continueOffThread();
    return result;
  }

  /** Returns false if the work has been cancelled. */
  private synchronized boolean startStep(CompletableFuture<?> step, @Nullable LockWait wait) {
    if (!ended) {
      currentStep = step;
      currentWait = wait;
    }
    return !ended;
  }

  CompletableFuture<?> workEnded(boolean failed) {
    CompletableFuture<?> step;
    synchronized (this) {
      ended = true;
      step = currentStep;
    }
    stopWaiting();
    return step.thenCompose(
        done ->
            CompletableFuture.allOf(
                releasedOnReturn, bodyRun ? call.workEnded(failed) : call.releaseUnused()));
  }

  void throwIfLost() {
    if (bodyRun) {
      call.throwIfLost();
    }
  }

  /** Ends the wait for a busy lock. One that is free is still acquired. */
  void stopWaiting() {
    LockWait wait;
    synchronized (this) {
      stoppedWaiting = true;
      wait = currentWait;
    }
    if (wait != null) {
      wait.stopWaiting();
    }
  }

  private synchronized boolean hasStoppedWaiting() {
    return stoppedWaiting;
  }

  boolean wasBusy() {
    return acquireFailure instanceof BusyException;
  }

  synchronized boolean hasEnded() {
    return ended;
  }

  boolean hasBodyRun() {
    return bodyRun;
  }

  LockOwner owner() {
    return call.owner();
  }

  @Nullable LockedBody lockedBody() {
    return call.body();
  }
}
