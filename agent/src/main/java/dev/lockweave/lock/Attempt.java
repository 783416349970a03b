package dev.lockweave.lock;

import dev.lockweave.host.Log;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * One call's attempt at the keys of one rule: all of them or none, within one wait. It waits for a
 * key only while it holds none that sorts later, so that no two attempts wait for each other.
 */
public final class Attempt {
  private final LockManager locks;
  private final LockSpec demand;
  final LockOwner caller;
  private final InterceptionPoint passage;
  private final long waitNanos;

  private final List<HeldLock> holds = new ArrayList<>(1);
  private final List<String> wanted = new ArrayList<>(1);
  private final List<Grant> granted = new ArrayList<>(1);
  private final CompletableFuture<List<HeldLock>> outcome = new CompletableFuture<>();
  private boolean triedAllAtOnce;
  private volatile boolean overdue;
  volatile @Nullable Acquisition pending;
  volatile String deadlock = "";
  private volatile boolean warned;
  private volatile long startedAt;

  Attempt(
      LockManager locks,
      LockSpec demand,
      List<String> keys,
      LockOwner caller,
      InterceptionPoint passage,
      long waitNanos) {
    this.locks = locks;
    this.demand = demand;
    this.caller = caller;
    this.passage = passage;
    this.waitNanos = waitNanos;
    this.overdue = waitNanos == 0;
    try {
      for (String key : keys) {
        Grant enclosing = caller.find(key);
        HeldLock hold =
            enclosing == null ? null : enclosing.reenter(demand.terms.type, caller, passage);
        if (hold == null) {
          wanted.add(key);
        } else {
          holds.add(hold);
        }
      }
    } catch (LockRefusedException refusal) {
      holds.forEach(hold -> hold.release(CallOutcome.NEVER_RAN));
      throw refusal;
    }
  }

  /** Whether the caller has every key already, so that the store is not asked. */
  public boolean isReentry() {
    return wanted.isEmpty();
  }

  /**
   * Blocks for the holds, or throws a {@link LockRefusedException} or a {@link StoreException}. An
   * interrupt ends the wait for a busy lock, but not for the store's answer, and the flag stays
   * set.
   */
  public List<HeldLock> await() {
    if (isReentry()) {
      return holds;
    }
    FutureWaits.until(locks.ready);
    begin();
    if (!overdue && !FutureWaits.until(outcome, startedAt + waitNanos)) {
      expire();
    }
    FutureWaits.until(outcome);
    return result();
  }

  /** Returns or throws as {@link #await} does, once the attempt has ended. */
  public List<HeldLock> result() {
    try {
      if (!isReentry()) {
        outcome.join();
        countWait();
      }
      return holds;
    } catch (CompletionException failure) {
      if (failure.getCause() instanceof LockRefusedException) {
        countWait();
        throw ((LockRefusedException) failure.getCause()).in(deadlock);
      }
      throw failure.getCause() instanceof RuntimeException
          ? (RuntimeException) failure.getCause()
          : failure;
    }
  }

  /** As {@link #await}, without blocking. The future may complete on the store's own thread. */
  public CompletableFuture<List<HeldLock>> start() {
    if (isReentry()) {
      return CompletableFuture.completedFuture(holds);
    }
    locks.ready.thenRun(
        () -> {
          begin();
          if (!overdue && !outcome.isDone()) {
            Future<?> timeOut = locks.keeper.after(waitNanos, this::expire);
            outcome.whenComplete((all, failure) -> timeOut.cancel(false));
          }
        });
    return outcome;
  }

  /** Ends the wait early. The attempt may still succeed, and its holds must then be released. */
  public void expire() {
    DeadlockDetector.lookFor(this, locks.attempts);
    overdue = true;
    Acquisition bid = pending;
    if (bid != null) {
      bid.expire();
    }
  }

  /** How long ago the wait began. The agent's own warm-up comes before that. */
  public Duration waited() {
    return Duration.ofNanos(System.nanoTime() - startedAt);
  }

  String awaitedKey() {
    Acquisition bid = pending;
    return bid == null ? wanted.get(0) : bid.key;
  }

  /** Whether the call has the key while it waits, from this attempt or an earlier one. */
  boolean has(String key) {
    return caller.has(key)
        || (key.compareTo(awaitedKey()) < 0 && Collections.binarySearch(wanted, key) >= 0);
  }

  boolean hasAnyKey() {
    return caller.hasAny() || has(wanted.get(0));
  }

  private void countWait() {
    long nanos = System.nanoTime() - startedAt;
    demand.tally.waits.record(nanos);
    if (nanos > demand.warnWaitNanos) {
      warnIfSlow();
    }
  }

  void warnIfSlow() {
    Acquisition bid = pending;
    if (!warned && bid != null && System.nanoTime() - startedAt > demand.warnWaitNanos) {
      warned = true;
      demand.tally.slowWaits.log(Log::warn, () -> bid.describeWait(waited()));
    }
  }

  private void begin() {
    startedAt = System.nanoTime();
    locks.attempts.add(this);
    advance();
  }

  private void advance() {
    while (granted.size() < wanted.size()) {
      // The first key alone settles a race between equal sets; without it each could win a part.
      boolean rest = granted.size() == 1 && wanted.size() > 2 && !triedAllAtOnce;
      CompletableFuture<?> step = rest ? tryTheRest() : waitFor(wanted.get(granted.size()));
      if (!step.isDone() || step.isCompletedExceptionally()) {
        step.whenComplete(
            (done, failure) -> {
              if (failure == null) {
                advance();
              } else {
                undo(failure);
              }
            });
        return;
      }
    }
    for (Grant grant : granted) {
      holds.add(grant.enter(caller, passage));
    }
    locks.attempts.remove(this);
    outcome.complete(holds);
  }

  private CompletableFuture<?> waitFor(String key) {
    Acquisition bid = locks.bid(demand, caller, key, overdue);
    pending = bid;
    if (overdue) {
      bid.expire();
    }
    return bid.outcome.thenAccept(granted::add);
  }

  /** Asks for all other keys in one round trip, and keeps those before the first busy one. */
  private CompletableFuture<?> tryTheRest() {
    triedAllAtOnce = true;
    List<CompletableFuture<Grant>> tries = new ArrayList<>();
    for (String key : wanted.subList(1, wanted.size())) {
      Acquisition bid = locks.bid(demand, caller, key, true);
      bid.expire();
      tries.add(bid.outcome);
    }
    return FutureWaits.all(tries)
        .handle(
            (done, failure) -> {
              boolean unbroken = true;
              for (CompletableFuture<Grant> attempt : tries) {
                if (attempt.isCompletedExceptionally()) {
                  unbroken = false;
                } else if (unbroken) {
                  granted.add(attempt.join());
                } else {
                  attempt.join().finish(CallOutcome.NEVER_RAN);
                }
              }
              return unbroken;
            });
  }

  private void undo(Throwable failure) {
    List<CompletableFuture<?>> releases = new ArrayList<>();
    holds.forEach(hold -> releases.add(hold.release(CallOutcome.NEVER_RAN)));
    granted.forEach(grant -> releases.add(grant.finish(CallOutcome.NEVER_RAN)));
    FutureWaits.all(releases)
        .whenComplete(
            (done, never) -> {
              locks.attempts.remove(this);
              outcome.completeExceptionally(failure);
            });
  }
}
