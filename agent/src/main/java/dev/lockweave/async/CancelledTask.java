package dev.lockweave.async;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.lockweave.host.ReflectiveAccess;
import dev.lockweave.host.Supertypes;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether the task behind a cancelled future is still running. {@link Future#isDone} cannot,
 * since it is true from the moment of the cancellation.
 */
final class CancelledTask {
  private static final int MAX_WRAPPERS = 3;

  /** A task that was cancelled as it began may not show in a stack trace until a moment later. */
  private static final long START_UP_NANOS = MILLISECONDS.toNanos(50);

  private final Future<?> future;

  // Guarded by this.
  private @Nullable PossibleRunners runners;
  private boolean searchedAgain;
  private long searchedAt;

  CancelledTask(Future<?> future) {
    this.future = future;
  }

  synchronized boolean mayStillRun() {
    List<Object> tasks = new ArrayList<>();
    findTasks(future, MAX_WRAPPERS, tasks);
    if (tasks.stream().anyMatch(task -> task instanceof FutureTask && runnerOf(task) != null)) {
      return true;
    }
    tasks.removeIf(task -> task instanceof FutureTask);
    return !tasks.isEmpty() && anyThreadMayRun(tasks);
  }

  /** The futures that are tasks themselves, among this one and those that it wraps. */
  private static void findTasks(@Nullable Object future, int depth, List<Object> tasks) {
    if (future instanceof Runnable || future instanceof ForkJoinTask) {
      tasks.add(future);
    } else if (future != null && depth > 0) {
      for (Class<?> type : Supertypes.of(future.getClass())) {
        for (Field field : type.getDeclaredFields()) {
          if (Future.class.isAssignableFrom(field.getType())
              && !Modifier.isStatic(field.getModifiers())) {
            findTasks(read(field, future), depth - 1, tasks);
          }
        }
      }
    }
  }

  private static @Nullable Object runnerOf(Object futureTask) {
    try {
      return read(FutureTask.class.getDeclaredField("runner"), futureTask);
    } catch (NoSuchFieldException e) {
      throw new IllegalStateException("This JVM's FutureTask does not name its thread", e);
    }
  }

  private static @Nullable Object read(Field field, Object object) {
    try {
      return ReflectiveAccess.to(field).get(object);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException("Cannot read " + field, e);
    }
  }

  /** Other tasks do not record their thread, so any thread in a task of the same class counts. */
  private boolean anyThreadMayRun(List<Object> tasks) {
    if (runners == null) {
      Set<String> entryPoints = new HashSet<>();
      for (Object task : tasks) {
        String method = task instanceof ForkJoinTask ? ".exec" : ".run";
        Supertypes.of(task.getClass()).forEach(type -> entryPoints.add(type.getName() + method));
      }
      runners =
          new PossibleRunners(
              frame -> entryPoints.contains(frame.getClassName() + '.' + frame.getMethodName()));
      searchedAt = System.nanoTime();
      runners.search();
    } else if (!searchedAgain && System.nanoTime() - searchedAt > START_UP_NANOS) {
      runners.search();
      searchedAgain = true;
    }
    return runners.anyLeft() || !searchedAgain;
  }
}
