package dev.lockweave.invocation;

import dev.lockweave.host.Log;
import dev.lockweave.lock.HeldLock;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Warns, once for each rule, of a lock that is acquired after its transaction has begun. */
final class StaleReadWarning {
  private final Set<String> warnedRules = ConcurrentHashMap.newKeySet();

  /** Dedupe and once locks protect no reads, so they draw no warning. */
  void check(CallLocks call, TransactionLocks transaction) {
    call.stream()
        .filter(lock -> !lock.isReentry())
        .map(HeldLock::spec)
        .filter(spec -> !spec.observed && !spec.type().hasWindow() && warnedRules.add(spec.name))
        .forEach(spec -> warn(spec.name, call.target(), transaction));
  }

  private static void warn(String rule, TargetMethod target, TransactionLocks transaction) {
    Log.warn(
        "Rule '"
            + rule
            + "' locked "
            + target
            + " inside a transaction that was already open. What that transaction read before"
            + " the lock may be stale, and it holds a connection while it waits. Lock "
            + transaction.beginningMethod().orElse("the method that begins the transaction")
            + " instead.");
  }
}
