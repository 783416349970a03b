package dev.lockweave.invocation;

import dev.lockweave.transaction.OpenTransactions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** Keeps a transaction from committing once a call that worked in it has lost its lock. */
public final class CommitGuard {
  /** Null between calls, so that no thread pins the agent or an application. */
  private static final ThreadLocal<@Nullable CallLocks> INNERMOST_BODY = new ThreadLocal<>();

  /** Refusals of a commit that Spring throws in place of the body's exception, their cause. */
  private static final Set<Throwable> HIDING_BODY_FAILURE =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  private CommitGuard() {}

  /** Checks the commit of a transaction that began inside the bodies which this thread is in. */
  public static void check() {
    CallLocks innermost = INNERMOST_BODY.get();
    if (innermost == null || OpenTransactions.ofThread().isEmpty()) {
      return;
    }
    List<CallLocks> running = new ArrayList<>();
    for (CallLocks call = innermost; call != null; call = call.enclosing) {
      running.add(call);
    }
    innermost.awaitStore(CallLocks.confirmForCommit(running));
    running.forEach(CommitGuard::refuseCommitIfLost);
  }

  static void refuseCommitIfLost(CallLocks call) {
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

  static void enterBody(CallLocks call) {
    call.enclosing = INNERMOST_BODY.get();
    INNERMOST_BODY.set(call);
  }

  static void leaveBody(CallLocks call, @Nullable Throwable thrown) {
    call.bodyFailure = thrown;
    INNERMOST_BODY.set(call.enclosing);
  }
}
