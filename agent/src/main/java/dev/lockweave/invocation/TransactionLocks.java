package dev.lockweave.invocation;

import dev.lockweave.lock.FutureWaits;
import dev.lockweave.lock.HeldLock;
import dev.lockweave.lock.LockManager;
import dev.lockweave.lock.LockOwner;
import dev.lockweave.transaction.OpenTransactions;
import dev.lockweave.transaction.Transaction;
import dev.lockweave.transaction.TransactionListener;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The locked calls of one transaction. Their locks pass to it when they return, so that its later
 * calls re-enter them, and nothing that the thread does while it is suspended can.
 */
final class TransactionLocks implements TransactionListener {
  private final LockOwner owner;
  private final Transaction transaction;
  private final LockManager lockManager;

  private volatile @Nullable RuntimeException refusal;
  private volatile boolean commitUnanswered;

  // Guarded by this.
  private final Set<TargetMethod> calledMethods = new HashSet<>();
  private final Set<CallLocks> calls = new LinkedHashSet<>();
  private final Map<List<Object>, CallLocks> firstCallByMethodAndKeys = new HashMap<>();

  /** Null until the transaction has ended. */
  private @Nullable Boolean committed;

  private TransactionLocks(Transaction transaction, LockManager lockManager) {
    this.owner = LockOwner.ofTransaction(transaction::origin);
    this.transaction = transaction;
    this.lockManager = lockManager;
  }

  static List<TransactionLocks> ofCurrentThread(LockManager lockManager) {
    return of(OpenTransactions.ofThread(), lockManager);
  }

  static List<TransactionLocks> of(List<Transaction> transactions, LockManager lockManager) {
    if (transactions.isEmpty()) {
      return Collections.emptyList();
    }
    return transactions.stream()
        .map(transaction -> of(transaction, lockManager))
        .distinct()
        .collect(Collectors.toList());
  }

  private static TransactionLocks of(Transaction transaction, LockManager lockManager) {
    TransactionLocks locks = (TransactionLocks) transaction.listener();
    if (locks == null) {
      locks = new TransactionLocks(transaction, lockManager);
      if (!transaction.addListener(locks)) {
        locks.ended(false);
      }
    }
    return locks;
  }

  /** Leaves out the connections, which a call joins only if its body uses them. */
  static List<TransactionLocks> joinedAutomatically(List<TransactionLocks> transactions) {
    if (transactions.isEmpty()) {
      return transactions;
    }
    List<TransactionLocks> including = new ArrayList<>(transactions);
    including.removeIf(locks -> !locks.transaction.isJoinedAutomatically());
    return including;
  }

  /** The caller, but re-entering what these transactions hold as well. */
  static LockOwner within(LockOwner caller, List<TransactionLocks> transactions) {
    LockOwner owner = caller;
    for (TransactionLocks transaction : transactions) {
      owner = owner.within(transaction.owner);
    }
    return owner;
  }

  LockOwner owner() {
    return owner;
  }

  /** The method that began the transaction, where that can be told. */
  Optional<String> beginningMethod() {
    return transaction.beginningMethod();
  }

  synchronized boolean isFirstCallOf(TargetMethod method) {
    return calledMethods.add(method);
  }

  void refuseCommit(RuntimeException reason) {
    refusal = reason;
  }

  void add(CallLocks call) {
    Boolean didCommit;
    synchronized (this) {
      didCommit = committed;
      if (didCommit == null) {
        calls.add(call);
        return;
      }
    }
    call.transactionEnded(this, didCommit);
  }

  synchronized void remove(CallLocks call) {
    calls.remove(call);
  }

  /** Whether an earlier call of the same method has left these very locks to the transaction. */
  synchronized boolean hasEarlierCallLike(CallLocks call) {
    List<Object> methodAndKeys = new ArrayList<>();
    methodAndKeys.add(call.target());
    call.stream().forEach(lock -> methodAndKeys.add(lock.key()));
    CallLocks first = firstCallByMethodAndKeys.computeIfAbsent(methodAndKeys, absent -> call);
    return !first.equals(call) && call.stream().allMatch(HeldLock::isReentry);
  }

  @Override
  public CompletableFuture<?> confirmLocks() {
    return CallLocks.confirmForCommit(copyOfCalls());
  }

  @Override
  public void throwIfCommitRefused() {
    RuntimeException reason = refusal;
    if (reason != null) {
      throw reason;
    }
    copyOfCalls().forEach(CommitGuard::refuseCommitIfLost);
  }

  @Override
  public void commitUnanswered() {
    commitUnanswered = true;
  }

  @Override
  public boolean guardsCommit() {
    return copyOfCalls().stream()
        .anyMatch(call -> call.anyRule(spec -> spec.onLost.preventsCommit()));
  }

  @Override
  public CompletableFuture<?> ended(boolean didCommit) {
    List<CallLocks> all;
    synchronized (this) {
      committed = didCommit;
      all = copyOfCalls();
      calls.clear();
      firstCallByMethodAndKeys.clear();
    }
    if (commitUnanswered) {
      all.forEach(CallLocks::keepForUnansweredCommit);
    }
    Collections.reverse(all);
    return FutureWaits.allOf(
        all.stream()
            .map(call -> call.transactionEnded(this, didCommit))
            .collect(Collectors.toList()));
  }

  @Override
  public void await(CompletableFuture<?> reply) {
    lockManager.awaitStore(reply);
  }

  private synchronized List<CallLocks> copyOfCalls() {
    return new ArrayList<>(calls);
  }
}
