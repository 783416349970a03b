package dev.lockweave.invocation;

import dev.lockweave.async.CompletionListener;
import dev.lockweave.async.FutureResult;
import dev.lockweave.async.ResultKind;
import dev.lockweave.host.Log;
import dev.lockweave.lock.Attempt;
import dev.lockweave.lock.CallOutcome;
import dev.lockweave.lock.FutureWaits;
import dev.lockweave.lock.HeldLock;
import dev.lockweave.lock.LockOwner;
import dev.lockweave.lock.OnLost;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A call whose body runs under its locks. They go when its work has ended, and so has every
 * transaction that it is part of.
 */
final class LockedCall implements InterceptedCall, CompletionListener {
  static final CompletableFuture<?> DONE = CompletableFuture.completedFuture(null);

  final Invocation arrival;
  final List<Need> needs;

  private @Nullable LockedCall enclosing;
  private volatile @Nullable Throwable failure;

  // Guarded by this.
  private final List<TransactionLocks> open = new ArrayList<>(0);
  private @Nullable CallOutcome ending;

  LockedCall(Invocation arrival, List<Need> needs) {
    this.arrival = arrival;
    this.needs = needs;
  }

  /** Blocks until the call may go on, or throws {@link Busy} or a lock exception. */
  void take(LockOwner caller) {
    for (Need need : needs) {
      for (Attempt next = next(need, caller); next != null; next = next(need, caller)) {
        need.accept(next, Attempt::await);
      }
    }
  }

  @Nullable Attempt next(Need need, LockOwner caller) {
    return need.next(arrival.site.sites, caller, arrival.passage);
  }

  /** The last step before the body, on its thread. If it returns, {@link #leaveThread} is due. */
  void begin(List<TransactionLocks> ledgers) {
    boolean waited = false;
    for (Need need : needs) {
      waited |= !need.isReentry();
    }
    for (Need need : needs) {
      if (need.guard.rule.onLost == OnLost.INTERRUPT && !need.guard.isObserved()) {
        need.holds.forEach(HeldLock::interruptOnLoss);
      }
      // A lock can go while the call waits for the next one.
      String loss = waited ? need.loss() : null;
      if (loss != null) {
        throw ApiException.LOST.in(need.guard.target, loss + " The method did not run.", null);
      }
      if (!ledgers.isEmpty() && !need.isReentry()) {
        ledgers.get(0).warnOfStaleReads(need.guard, arrival.site.sites);
      }
    }
    // An interceptor leaves that to the body, which is inside the transaction that counts.
    if (!arrival.isIntercepted()) {
      enlist(ledgers);
      enclosing = CommitGuard.enter(this);
    }
  }

  void leaveThread() {
    if (!arrival.isIntercepted()) {
      CommitGuard.leave(enclosing);
    }
  }

  @Nullable LockedCall enclosing() {
    return enclosing;
  }

  @Override
  public boolean skipsBody() {
    return false;
  }

  @Override
  public @Nullable Object exit(@Nullable Object result, @Nullable Throwable thrown)
      throws Throwable {
    leaveThread();
    failure = thrown;
    FutureResult work = follow(thrown == null ? result : null);
    if (work != null && !work.isDone()) {
      FutureWaits.until(returned(HeldLock::leaveCaller));
      Object standIn = work.then(this, arrival.site.target.returnType());
      return Need.areObserved(needs) ? result : standIn;
    }
    boolean failed = thrown != null || (work != null && work.hasFailed());
    FutureWaits.until(ended(failed));
    if (!failed) {
      check();
    } else if (thrown != null && arrival.isIntercepted() && arrival.site.vetoes.remove(thrown)) {
      throw Objects.requireNonNull(thrown.getCause());
    }
    return result;
  }

  /** Follows what the body has left open. Nothing that fails here may keep the locks held. */
  private @Nullable FutureResult follow(@Nullable Object result) {
    try {
      if (!arrival.isIntercepted() && !isInTransaction()) {
        // The body may have begun one for its caller to end.
        enlist(TransactionLocks.ofThread());
      }
      boolean isFuture = arrival.site.completion == ResultKind.FUTURE;
      return isFuture && result != null ? new FutureResult(result) : null;
    } catch (RuntimeException | Error cause) {
      needs
          .get(0)
          .guard
          .warnings
          .log(
              Log::error,
              () ->
                  "Cannot follow the work of "
                      + arrival.site.target
                      + ", so its locks go on return: "
                      + cause);
      return null;
    }
  }

  /** The method has returned and its work goes on, with the holds that {@code keep} is given. */
  CompletableFuture<?> returned(Consumer<HeldLock> keep) {
    return release(CallOutcome.COMPLETED, Need::outlastsReturn, keep);
  }

  @Override
  public CompletableFuture<?> ended(boolean failed) {
    return end(failed ? CallOutcome.FAILED : CallOutcome.COMPLETED);
  }

  /** Completes once the store has answered, so that the client's next request finds no lock. */
  synchronized CompletableFuture<?> end(CallOutcome how) {
    ending = how;
    if (!open.isEmpty()
        && needs.stream().noneMatch(need -> need.outlastsCall() || need.isReentry())) {
      return release(how, need -> false, hold -> {}).thenRun(this::leaveUnlessLost);
    }
    // A batch may make a million calls in one transaction, and the first can stand for the rest.
    if (open.isEmpty() || open.stream().allMatch(ledger -> ledger.hasTwinOf(this))) {
      open.forEach(ledger -> ledger.remove(this));
      return release(how, need -> false, hold -> {});
    }
    return release(how, Need::outlastsCall, hold -> hold.leaveTo(open.get(0).caller));
  }

  /** Its locks have gone, so a transaction needs the call only if it has a loss to answer for. */
  private synchronized void leaveUnlessLost() {
    if (needs.stream().allMatch(need -> need.loss() == null)) {
      open.forEach(ledger -> ledger.remove(this));
    }
  }

  private CompletableFuture<?> release(
      CallOutcome how, Predicate<Need> kept, Consumer<HeldLock> keep) {
    List<CompletableFuture<?>> releases = new ArrayList<>(1);
    for (int i = needs.size() - 1; i >= 0; i--) {
      Need need = needs.get(i);
      for (int j = need.holds.size() - 1; j >= 0; j--) {
        if (kept.test(need)) {
          keep.accept(need.holds.get(j));
        } else {
          releases.add(need.holds.get(j).release(how));
        }
      }
    }
    return FutureWaits.all(releases);
  }

  void enlist(List<TransactionLocks> ledgers) {
    for (TransactionLocks ledger : ledgers) {
      synchronized (this) {
        open.add(ledger);
      }
      ledger.add(this);
    }
  }

  private synchronized boolean isInTransaction() {
    return !open.isEmpty();
  }

  synchronized CompletableFuture<?> transactionEnded(TransactionLocks ledger, boolean committed) {
    open.remove(ledger);
    if (!committed) {
      needs.forEach(need -> need.holds.forEach(HeldLock::rolledBack));
    }
    return ending == null ? DONE : end(ending);
  }

  @Override
  public void check() {
    for (Need need : needs) {
      boolean fails =
          need.guardsCommit() && (need.guard.rule.onLost != OnLost.ROLLBACK || isInTransaction());
      String loss = fails ? need.loss() : null;
      if (loss != null) {
        throw ApiException.LOST.in(need.guard.target, loss, null);
      }
    }
  }

  /** Throws if a transaction that this call has worked in must not commit. */
  void veto() {
    for (Need need : needs) {
      String loss = need.guardsCommit() ? need.loss() : null;
      if (loss != null) {
        RuntimeException veto =
            ApiException.LOST.in(
                need.guard.target, loss + " Its transaction is rolled back.", failure);
        if (failure != null) {
          arrival.site.vetoes.add(veto);
        }
        throw veto;
      }
    }
  }
}
