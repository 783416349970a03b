package dev.lockweave.invocation;

import dev.lockweave.async.AsyncResults;
import dev.lockweave.async.AsyncWork;
import dev.lockweave.async.CompletionListener;
import dev.lockweave.async.HttpEntities;
import dev.lockweave.async.ResultKind;
import dev.lockweave.async.ServletAsyncWork;
import dev.lockweave.async.StageRecorder;
import dev.lockweave.lock.LockManager;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Finds the work that goes on after a body has returned, and that the call's locks must cover. */
final class ResultFollower {
  private ResultFollower() {}

  /**
   * Null if all the work is done. {@code servletMark} and {@code asyncResponse} date from before
   * the body began.
   */
  static @Nullable AsyncWork workOf(
      @Nullable Object result,
      long servletMark,
      @Nullable AsyncWork asyncResponse,
      @Nullable StageRecorder stages,
      Invocation invocation,
      List<RuleKeys> keys,
      CallLocks locks,
      LockManager lockManager) {
    AsyncWork work = null;
    Object content = HttpEntities.unwrap(result);
    ResultKind kind = content == null ? ResultKind.EAGER : ResultKind.ofResult(content);
    if (!locks.outlastMethod()) {
      return null;
    } else if (kind == ResultKind.EAGER) {
      TargetMethod target = invocation.target();
      if (stages == null && result instanceof CompletableFuture) {
        target.mayReturnCompletableFuture = true;
      }
      work = AsyncResults.workOf(result, target.type, target.name, stages);
    } else if (!locks.areOnlyObserved()) {
      work =
          kind == ResultKind.PUBLISHER
              ? new UndeclaredPublisher(
                  new PublisherCall(invocation, lockManager, keys), locks, lockManager)
              : (listener, unseen, declaredType) -> refuse(listener, content, invocation.target());
    }
    work = work != null ? work : asyncResponse;
    return work != null
        ? work
        : ServletAsyncWork.startedSince(servletMark, invocation.target().type);
  }

  /** The caller never gets the result, so nobody can subscribe to it and run its work unlocked. */
  private static Object refuse(
      CompletionListener listener, @Nullable Object result, TargetMethod target) {
    listener.awaitStore(listener.workEnded(true));
    String reason = target.describeUnsupported(Objects.requireNonNull(result).getClass());
    throw ApiException.OTHER.create(target, reason + ".", null);
  }
}
