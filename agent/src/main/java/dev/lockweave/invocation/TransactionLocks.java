package dev.lockweave.invocation;

import dev.lockweave.host.Log;
import dev.lockweave.lock.FutureWaits;
import dev.lockweave.lock.LockOwner;
import dev.lockweave.transaction.OpenTransactions;
import dev.lockweave.transaction.Transaction;
import dev.lockweave.transaction.TransactionListener;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The locked calls of one transaction. Their locks pass to it when they return, so that its later
 * calls re-enter them, and nothing that the thread does while it is suspended can.
 */
final class TransactionLocks implements TransactionListener {
  final LockOwner caller = LockOwner.detached();
  private final Transaction transaction;

  // Guarded by this.
  private final Set<LockedCall> calls = new LinkedHashSet<>();
  private final Map<List<Object>, LockedCall> firstToEnd = new HashMap<>();
  private @Nullable Boolean committed;

  private TransactionLocks(Transaction transaction) {
    this.transaction = transaction;
  }

  static List<TransactionLocks> ofThread() {
    return of(OpenTransactions.ofThread());
  }

  static List<TransactionLocks> of(List<Transaction> transactions) {
    if (transactions.isEmpty()) {
      return Collections.emptyList();
    }
    return transactions.stream().map(TransactionLocks::of).distinct().collect(Collectors.toList());
  }

  private static TransactionLocks of(Transaction transaction) {
    TransactionLocks ledger = (TransactionLocks) transaction.participant();
    if (ledger == null) {
      ledger = new TransactionLocks(transaction);
      if (!transaction.join(ledger)) {
        ledger.ended(false);
      }
    }
    return ledger;
  }

  /** The caller, re-entering what these transactions have as well. */
  static LockOwner around(LockOwner caller, List<TransactionLocks> ledgers) {
    LockOwner inside = caller;
    for (TransactionLocks ledger : ledgers) {
      inside = inside.within(ledger.caller);
    }
    return inside;
  }

  void add(LockedCall call) {
    Boolean outcome;
    synchronized (this) {
      outcome = committed;
      if (outcome == null) {
        calls.add(call);
        return;
      }
    }
    call.transactionEnded(this, outcome);
  }

  /** Whether an earlier call of the same method has left these very locks here. */
  synchronized boolean hasTwinOf(LockedCall call) {
    List<Object> likeness = new ArrayList<>();
    likeness.add(call.arrival.site);
    call.needs.forEach(need -> need.holds.forEach(hold -> likeness.add(hold.key())));
    return !firstToEnd.computeIfAbsent(likeness, absent -> call).equals(call)
        && call.needs.stream().allMatch(Need::isReentry);
  }

  synchronized void remove(LockedCall call) {
    calls.remove(call);
  }

  /** For a lock that was taken after the transaction began. A window protects no reads. */
  void warnOfStaleReads(BoundRule guard, LockedMethodFactory sites) {
    if (!guard.rule.type.hasWindow() && sites.lockedLate.add(guard.rule.name)) {
      Log.warn(
          "Rule '"
              + guard.rule.name
              + "' locked "
              + guard.target
              + " inside a transaction that was already open. What that transaction read before"
              + " the lock may be stale, and it holds a connection while it waits. Lock "
              + transaction.opener().orElse("the method that begins the transaction")
              + " instead.");
    }
  }

  @Override
  public CompletableFuture<?> prepare() {
    return CommitGuard.confirm(calls());
  }

  @Override
  public void veto() {
    calls().forEach(LockedCall::veto);
  }

  @Override
  public CompletableFuture<?> ended(boolean outcome) {
    List<LockedCall> all;
    synchronized (this) {
      committed = outcome;
      all = calls();
      calls.clear();
      firstToEnd.clear();
    }
    Collections.reverse(all);
    return FutureWaits.all(
        all.stream()
            .map(call -> call.transactionEnded(this, outcome))
            .collect(Collectors.toList()));
  }

  @Override
  public void await(CompletableFuture<?> step) {
    FutureWaits.until(step);
  }

  private synchronized List<LockedCall> calls() {
    return new ArrayList<>(calls);
  }
}
