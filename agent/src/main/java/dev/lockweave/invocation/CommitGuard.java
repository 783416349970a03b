package dev.lockweave.invocation;

import dev.lockweave.lock.HeldLock;
import dev.lockweave.lock.LockSpec;
import dev.lockweave.transaction.CallWithLocks;
import java.util.Collections;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;

/**
 * Keeps a transaction from committing once a call that worked in it has lost its lock, or has
 * worked on data from before the lock.
 */
final class CommitGuard implements CallWithLocks {
  /** Refusals of a commit that Spring throws in place of the body's exception, their cause. */
  private static final Set<Throwable> HIDING_BODY_FAILURE =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  private final CallLocks locks;
  private final StaleReadWarning warning;
  private final boolean protectsReads;

  CommitGuard(CallLocks locks, StaleReadWarning warning) {
    this.locks = locks;
    this.warning = warning;
    this.protectsReads = locks.anyRule(CommitGuard::protectsReads);
  }

  /** A dedupe or once lock only turns repeats away, and an observed rule changes nothing. */
  static boolean protectsReads(LockSpec rule) {
    return !rule.observed && !rule.type().hasWindow();
  }

  static void refuseCommitIfLost(CallLocks call) {
    call.stream()
        .filter(lock -> lock.spec().onLost.preventsCommit())
        .forEach(HeldLock::loseIfTooShortForCommit);
    String loss = call.firstLoss(spec -> spec.onLost.preventsCommit());
    if (loss != null) {
      Throwable bodyFailure = call.bodyFailure;
      RuntimeException refusal =
          ApiException.LOST.create(
              call.target(), loss + " Its transaction is rolled back.", bodyFailure);
      if (bodyFailure != null) {
        HIDING_BODY_FAILURE.add(refusal);
      }
      throw refusal;
    }
  }

  /** The caller of a transactional method gets the body's exception, even if the lock was lost. */
  static void rethrowBodyFailureHiddenBy(Throwable thrown) throws Throwable {
    if (HIDING_BODY_FAILURE.remove(thrown)) {
      throw Objects.requireNonNull(thrown.getCause());
    }
  }

  @Override
  public CompletableFuture<?> confirmLocks() {
    return CallLocks.confirmForCommit(Collections.singletonList(locks));
  }

  @Override
  public void throwIfCommitRefused() {
    refuseCommitIfLost(locks);
  }

  @Override
  public void commitUnanswered() {
    locks.keepForUnansweredCommit();
  }

  @Override
  public void await(CompletableFuture<?> reply) {
    locks.awaitStore(reply);
  }

  @Override
  public String methodName() {
    return locks.target().toString();
  }

  @Override
  public boolean protectsReads() {
    return protectsReads;
  }

  @Override
  public long lockTime() {
    return locks.stream()
        .filter(lock -> protectsReads(lock.spec()))
        .mapToLong(HeldLock::heldSince)
        .max()
        .orElse(Long.MIN_VALUE);
  }

  @Override
  public boolean holdsLocks() {
    return locks.areInUse();
  }

  @Override
  public void warnOfEarlierReads(String callingMethod) {
    warning.warn(locks, callingMethod);
  }

  @Override
  public RuntimeException staleReadError(String whatChanged, String callingMethod) {
    return ApiException.OTHER.create(
        locks.target(),
        "The transaction cannot commit, because it began reading before "
            + locks.target()
            + " took its lock, and "
            + whatChanged
            + ". Lock "
            + callingMethod
            + " instead.",
        null);
  }

  @Override
  public void refuseCommit(RuntimeException reason) {
    locks.openTransactions().forEach(transaction -> transaction.refuseCommit(reason));
  }
}
