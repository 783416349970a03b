package dev.lockweave.invocation;

import dev.lockweave.host.Log;
import dev.lockweave.lock.HeldLock;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Warns, once for each rule and calling method, of a lock that comes too late for some reads. */
final class StaleReadWarning {
  private final Set<List<String>> warned = ConcurrentHashMap.newKeySet();

  /** For a transaction that knows which method began it. Others are judged by their queries. */
  void check(CallLocks call, TransactionLocks transaction) {
    if (call.stream().anyMatch(StaleReadWarning::isNewAndProtectsReads)
        && transaction.isFirstCallOf(call.target())) {
      transaction.beginningMethod().ifPresent(caller -> warn(call, caller));
    }
  }

  void warn(CallLocks call, String caller) {
    call.stream()
        .filter(StaleReadWarning::isNewAndProtectsReads)
        .map(lock -> lock.spec().name)
        .filter(rule -> warned.add(Arrays.asList(rule, caller)))
        .forEach(rule -> log(rule, call.target(), caller));
  }

  private static boolean isNewAndProtectsReads(HeldLock lock) {
    return !lock.isReentry() && CommitGuard.protectsReads(lock.spec());
  }

  private static void log(String rule, TargetMethod target, String caller) {
    Log.warn(
        "Rule '"
            + rule
            + "' locked "
            + target
            + " inside a transaction that was already open. What that transaction read before"
            + " the lock may be stale, and it holds a connection while it waits. Lock "
            + caller
            + " instead.");
  }
}
