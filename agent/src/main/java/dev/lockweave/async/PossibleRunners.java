package dev.lockweave.async;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The threads that may be running a task which does not record its thread. Each thread that is seen
 * in the task's code counts, until it is seen doing something else.
 */
final class PossibleRunners {
  private final Predicate<StackTraceElement> isTaskCode;

  // Guarded by this.
  private final Set<Thread> threads = new HashSet<>();

  PossibleRunners(Predicate<StackTraceElement> isTaskCode) {
    this.isTaskCode = isTaskCode;
  }

  /** Adds the other threads that are in the task's code now, and tells whether there are any. */
  synchronized boolean search() {
    Thread.getAllStackTraces()
        .forEach(
            (thread, stack) -> {
              if (!thread.equals(Thread.currentThread()) && isInTask(stack)) {
                threads.add(thread);
              }
            });
    return !threads.isEmpty();
  }

  synchronized boolean anyLeft() {
    threads.removeIf(thread -> !isInTask(thread.getStackTrace()));
    return !threads.isEmpty();
  }

  private boolean isInTask(StackTraceElement[] stack) {
    return Arrays.stream(stack).anyMatch(isTaskCode);
  }
}
