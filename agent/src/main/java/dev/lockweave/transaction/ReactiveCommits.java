package dev.lockweave.transaction;

import dev.lockweave.async.CallbackExecutor;
import dev.lockweave.async.ReactorPublishers;
import dev.lockweave.hook.InterceptedCall;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Checks a reactive Spring transaction that begins and ends inside a locked method's publisher. It
 * may commit on any thread, so it finds the locked calls in its subscriber's context.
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
    List<CallWithLocks> calls =
        context.values().stream()
            .filter(CallWithLocks.class::isInstance)
            .map(CallWithLocks.class::cast)
            .filter(CallWithLocks::holdsLocks)
            .collect(Collectors.toList());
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
