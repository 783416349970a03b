package dev.lockweave.transaction;

import dev.lockweave.async.CallbackExecutor;
import dev.lockweave.async.ReactorPublishers;
import dev.lockweave.hook.InterceptedCall;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Checks a reactive Spring transaction that begins and ends inside a locked method or its
 * publisher. It may commit on any thread, so it finds the locked calls in its subscriber's context.
 */
public final class ReactiveCommits {
  /** False under a Reactor that is too old for the agent to lock its publishers. */
  private static final ClassValue<Boolean> IS_SUPPORTED =
      new ClassValue<Boolean>() {
        @Override
        protected Boolean computeValue(Class<?> publisherType) {
          return ReactorPublishers.isSeenBy(publisherType);
        }
      };

  private ReactiveCommits() {}

  /** The body's publisher, with the body's call in the context of all that it subscribes to. */
  public static Object checkedFor(LockedBody body, Object publisher, ReactorPublishers reactor) {
    // Each call is its own key, so that a nested call does not hide the one around it.
    return reactor.withContext(publisher, body.call, body.call);
  }

  /**
   * A coroutine, or a body that blocks, has no publisher that could carry its calls. So they are
   * added to a transaction's context, from the threads that assemble it and subscribe to it.
   */
  @SuppressWarnings("unchecked") // Spring returns a function from one context to another.
  static InterceptedCall aroundNewContext() {
    List<CallWithLocks> assembling = ThreadState.current().runningCalls();
    Function<Object, Object> addCalls =
        context -> withCalls(withCalls(context, assembling), ThreadState.current().runningCalls());
    return (addTransaction, thrown) ->
        addTransaction == null
            ? null
            : ((Function<Object, Object>) addTransaction).andThen(addCalls);
  }

  private static Object withCalls(Object context, List<CallWithLocks> calls) {
    Object extended = context;
    for (CallWithLocks call : calls) {
      extended = DynamicCalls.get(extended, "put", call, call);
    }
    return extended;
  }

  /** Keeps the locks if the {@code Mono} that commits fails with no answer from the database. */
  static InterceptedCall aroundCommit() {
    return (commit, thrown) -> {
      if (commit == null || !IS_SUPPORTED.get(commit.getClass())) {
        return commit;
      }
      ReactorPublishers mono = ReactorPublishers.monoSeenBy(commit.getClass());
      return mono.thenWithContext(
          mono.justOrEmpty(null),
          context -> DynamicCalls.get(commit, "doOnError", keepLocksIfUnanswered(context)));
    };
  }

  private static Consumer<Throwable> keepLocksIfUnanswered(Map<Object, Object> context) {
    return failure -> {
      if (UnansweredCommits.mayStillCompleteReactively(failure)) {
        callsIn(context).forEach(CommitCheck::commitUnanswered);
        OpenTransactions.ofSubscriber(context).forEach(UnansweredCommits::keepLocks);
      }
    };
  }

  private static List<CallWithLocks> callsIn(Map<Object, Object> context) {
    return context.values().stream()
        .filter(CallWithLocks.class::isInstance)
        .map(CallWithLocks.class::cast)
        .filter(CallWithLocks::holdsLocks)
        .collect(Collectors.toList());
  }

  /** Adds the check to the {@code Mono} that runs Spring's before-commit callbacks. */
  static @Nullable InterceptedCall aroundBeforeCommit(@Nullable Object readOnly) {
    if (Objects.equals(readOnly, true)) {
      return null;
    }
    return (callbacks, thrown) -> {
      if (callbacks == null || !IS_SUPPORTED.get(callbacks.getClass())) {
        return callbacks;
      }
      ReactorPublishers mono = ReactorPublishers.monoSeenBy(callbacks.getClass());
      return mono.thenWithContext(callbacks, context -> check(context, mono));
    };
  }

  private static Object check(Map<Object, Object> context, ReactorPublishers mono) {
    List<CallWithLocks> calls = callsIn(context);
    if (calls.isEmpty()) {
      return mono.justOrEmpty(null);
    }
    Object checked =
        mono.mono(
            CallbackExecutor.after(CommitCheck.confirmAll(calls))
                .thenRun(() -> calls.forEach(CommitCheck::throwIfCommitRefused)));
    return DynamicCalls.get(checked, "then");
  }
}
