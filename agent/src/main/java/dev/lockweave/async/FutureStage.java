package dev.lockweave.async;

import dev.lockweave.host.Privileged;
import dev.lockweave.host.ReflectiveAccess;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link CompletableFuture} does not record about itself: the futures that it waits for, and
 * how far the action that computes it has come.
 */
final class FutureStage {
  enum StageKind {
    /** Made with {@code new}, or outside the call, so that the agent cannot see its work. */
    UNSEEN,
    AFTER_ALL_INPUTS,
    AFTER_ANY_INPUT
  }

  /** In ascending order of how sure it is that the stage will do more work. */
  enum Progress {
    ENDED,
    AWAITS_INPUT,
    QUEUED,
    RUNNING
  }

  private enum ActionState {
    NOT_BEGUN,
    RUNNING,
    OVER
  }

  final StageKind kind;
  private final List<FutureStage> inputs;
  private final AtomicReference<ActionState> action;

  /** It is weak, because nothing can run the action any more once the future is unreachable. */
  private volatile @Nullable WeakReference<CompletableFuture<?>> future;

  private volatile @Nullable Thread runner;
  private volatile @Nullable Long deadline;
  private volatile boolean sawTimeOut;

  FutureStage(StageKind kind, List<FutureStage> inputs, boolean hasAction) {
    this.kind = kind;
    this.inputs = new CopyOnWriteArrayList<>(inputs);
    this.action = new AtomicReference<>(hasAction ? ActionState.NOT_BEGUN : ActionState.OVER);
  }

  /** The action may begin, and even end, before this is called. */
  void setFuture(CompletableFuture<?> computed) {
    future = new WeakReference<>(computed);
  }

  List<FutureStage> inputs() {
    return inputs;
  }

  /** Returns false if the action must not run, because it was counted as one that never would. */
  boolean beginAction(@Nullable Object lastArgument) {
    sawTimeOut = isTimeOutOrCancellation(lastArgument);
    runner = Thread.currentThread();
    return action.compareAndSet(ActionState.NOT_BEGUN, ActionState.RUNNING);
  }

  /** {@code composed} is the stage of the future that the action of a {@code thenCompose} gave. */
  void endAction(@Nullable FutureStage composed) {
    try {
      // A loop that keeps adding to one chain must not keep all of its past.
      inputs.removeIf(FutureStage::isHistory);
      if (composed != null) {
        inputs.add(composed);
      }
    } finally {
      runner = null;
      action.set(ActionState.OVER);
    }
  }

  private boolean isHistory() {
    return progress() == Progress.ENDED
        && inputs.isEmpty()
        && !hasTimedOut()
        && (kind != StageKind.UNSEEN || isDone());
  }

  /** Once this is {@code ENDED}, it stays so and no input is added. */
  Progress progress() {
    if (action.get() == ActionState.NOT_BEGUN && (isDone() || isUnreachable())) {
      // A thread may have found the future incomplete just now, and be about to begin the action.
      action.compareAndSet(ActionState.NOT_BEGUN, ActionState.OVER);
    }
    switch (Objects.requireNonNull(action.get())) {
      case NOT_BEGUN:
        boolean isReady =
            kind == StageKind.AFTER_ANY_INPUT
                ? inputs.stream().anyMatch(FutureStage::isDone)
                : inputs.stream().allMatch(FutureStage::isDone);
        return isReady ? Progress.QUEUED : Progress.AWAITS_INPUT;
      case RUNNING:
        return Progress.RUNNING;
      default:
        return Progress.ENDED;
    }
  }

  boolean runsOnCurrentThread() {
    return Thread.currentThread().equals(runner);
  }

  /** Notes an {@code orTimeout} or a {@code completeOnTimeout}, by {@link System#nanoTime}. */
  void timesOutAt(long time, CompletableFuture<?> limited) {
    Long earlier = deadline;
    if (earlier == null || time - earlier < 0) {
      deadline = time;
    }
    limited.whenComplete(
        (value, error) -> {
          if (!hasTimedOut()) {
            deadline = null;
          }
        });
  }

  /** Whether the future has run out of time, or its action has been handed such a failure. */
  boolean hasTimedOut() {
    Long time = deadline;
    return sawTimeOut || (time != null && System.nanoTime() - time >= 0);
  }

  static boolean isTimeOutOrCancellation(@Nullable Object outcome) {
    Object cause =
        outcome instanceof CompletionException ? ((Throwable) outcome).getCause() : outcome;
    return cause instanceof TimeoutException || cause instanceof CancellationException;
  }

  private boolean isUnreachable() {
    WeakReference<CompletableFuture<?>> reference = future;
    return reference != null && reference.get() == null;
  }

  private boolean isDone() {
    WeakReference<CompletableFuture<?>> reference = future;
    CompletableFuture<?> computed = reference == null ? null : reference.get();
    return computed != null
        && (computed.getClass() == CompletableFuture.class
            ? computed.isDone()
            : ResultField.isSetIn(computed));
  }

  /** The JDK skips an action once this field is set. A subclass's isDone may lie or throw. */
  private static final class ResultField {
    private static final Field FIELD = Objects.requireNonNull(Privileged.call(ResultField::find));

    static boolean isSetIn(CompletableFuture<?> future) {
      try {
        return FIELD.get(future) != null;
      } catch (IllegalAccessException e) {
        throw new IllegalStateException("Cannot read " + FIELD, e);
      }
    }

    private static Field find() {
      try {
        return ReflectiveAccess.to(CompletableFuture.class.getDeclaredField("result"));
      } catch (NoSuchFieldException e) {
        throw new IllegalStateException("This JVM's CompletableFuture has no field 'result'", e);
      }
    }
  }
}
