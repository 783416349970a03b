package dev.lockweave.instrument;

import dev.lockweave.hook.InterceptedCall;
import dev.lockweave.instrument.match.ClassDeclaration;
import dev.lockweave.lock.LockOwner;
import java.util.concurrent.ForkJoinPool;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the tasks that a fork-join thread runs while it waits apart from the locks that it holds.
 * {@link ForkJoinPool} is woven once a selected method has been called on such a thread.
 */
final class ForkJoinIsolation {
  /** The methods in which a waiting thread runs other tasks, in Java 8 to 25. */
  private static final Pattern RUNS_OTHER_TASKS =
      Pattern.compile("(help|externalHelp).*|await(Join|Quiescence)");

  private ForkJoinIsolation() {}

  static byte[] weave(byte[] classFile) {
    return AdviceWeaver.weave(
        classFile,
        ClassDeclaration.read(classFile).methods.stream()
            .filter(method -> RUNS_OTHER_TASKS.matcher(method.name).matches())
            .map(method -> method.id)
            .collect(Collectors.toSet()));
  }

  /** Called on entry to each of the woven methods. */
  static @Nullable InterceptedCall enter(String methodId) {
    if (!LockOwner.ofCurrentThread().holdsAny()) {
      return null;
    }
    // A task that needs this thread's lock could not get it before the wait ends. So a wait for a
    // CompletableFuture runs no other task, and the pool starts a spare thread instead.
    if (methodId.contains(".helpAsyncBlocker(")) {
      return InterceptedCall.skipping(null);
    }
    Runnable restore = LockOwner.hideLocksOfCurrentThread();
    return (result, thrown) -> {
      restore.run();
      return result;
    };
  }
}
