package dev.lockweave.async;

import dev.lockweave.host.Privileged;
import dev.lockweave.host.ReflectiveCalls;
import java.lang.reflect.Method;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** The work behind a {@link CompletionStage} or a {@link Future} that a method has returned. */
final class FutureResult implements AsyncWork {
  private final Object source;
  private final CompletableFuture<@Nullable Object> outcome = new CompletableFuture<>();

  /** What the caller is given. Nothing that the caller does to it reaches the work. */
  private final CompletableFuture<@Nullable Object> standIn;

  /** Null if the source takes a callback. */
  private final @Nullable PolledFuture polled;

  /** Set before the outcome, if the future has completed while its work goes on. */
  private volatile @Nullable RemainingWork remaining;

  /** The future is a result of the given method. {@code recorder} has seen its body, if any has. */
  FutureResult(Object source, Class<?> owner, String method, @Nullable StageRecorder recorder) {
    this.source = source;
    this.standIn =
        source instanceof CompletableFuture && source.getClass() != CompletableFuture.class
            ? new StandIn<>(source)
            : new CompletableFuture<>();
    this.polled =
        tryCallback(owner, method, recorder)
            ? null
            : PolledFuture.watch((Future<?>) source, outcome, standIn);
  }

  private boolean tryCallback(Class<?> owner, String method, @Nullable StageRecorder recorder) {
    if (!(source instanceof CompletionStage)) {
      return false;
    }
    // Nothing is known of the work behind a stage of another kind, or one that was not recorded.
    StageRecorder stages = recorder != null ? recorder : new StageRecorder();
    CompletableFuture<?> work =
        source instanceof CompletableFuture ? (CompletableFuture<?>) source : outcome;
    stages.addStandIn(standIn, work);
    try {
      ((CompletionStage<?>) source)
          .whenComplete(
              (value, error) -> {
                try {
                  remaining =
                      Privileged.call(
                          () -> RemainingWork.behind(work, error, stages, owner, method));
                } finally {
                  complete(outcome, value, error);
                }
              });
      return true;
    } catch (UnsupportedOperationException noCallbacks) {
      return false;
    }
  }

  @Override
  public boolean isDone() {
    return outcome.isDone() && remaining == null;
  }

  @Override
  public boolean hasFailed() {
    return outcome.isCompletedExceptionally();
  }

  @Override
  public Object follow(
      CompletionListener listener, @Nullable Object result, Class<?> declaredType) {
    Object given = polled != null ? polled : standIn;
    // A caller that is promised only an Object may cast it to the class that it expects.
    boolean replaces =
        declaredType.isInstance(given)
            && (declaredType != Object.class || source.getClass() == CompletableFuture.class);
    outcome.whenComplete(
        (value, error) -> {
          try {
            RemainingWork work = remaining;
            if (work != null) {
              Poller.until(() -> releaseIfEnded(work, listener, error != null));
              completeStandIn(listener, value, error);
              return;
            }
            CompletableFuture<?> release = listener.workEnded(error != null);
            if (polled != null) {
              CallbackExecutor.after(release)
                  .thenRun(() -> completeStandIn(listener, value, error));
              return;
            }
            // The completing thread waits, so that the caller's callbacks run on it as they would
            // without the agent.
            if (replaces) {
              listener.awaitStore(release);
            }
            completeStandIn(listener, value, error);
          } catch (RuntimeException | Error cutShort) {
            standIn.completeExceptionally(cutShort);
          }
        });
    return replaces ? given : source;
  }

  private static boolean releaseIfEnded(
      RemainingWork work, CompletionListener listener, boolean failed) {
    boolean ended = work.hasEnded(System.nanoTime());
    if (ended) {
      listener.workEnded(failed);
    }
    return ended;
  }

  private void completeStandIn(
      CompletionListener listener, @Nullable Object value, @Nullable Throwable error) {
    complete(standIn, value, error != null ? error : listener.lossException());
  }

  private static void complete(
      CompletableFuture<@Nullable Object> future,
      @Nullable Object value,
      @Nullable Throwable error) {
    if (error == null) {
      future.complete(value);
    } else {
      future.completeExceptionally(error);
    }
  }

  /** Runs its async callbacks on the source's default executor. Both methods came with Java 9. */
  @SuppressWarnings({"MissingOverride", "EffectivelyPrivate", "UnusedMethod"})
  private static final class StandIn<T extends @Nullable Object> extends CompletableFuture<T> {
    private final Object source;

    StandIn(Object source) {
      this.source = source;
    }

    public Executor defaultExecutor() {
      Method getter = ReflectiveCalls.method(CompletableFuture.class, "defaultExecutor");
      return (Executor) ReflectiveCalls.get(getter, source);
    }

    public <U> CompletableFuture<U> newIncompleteFuture() {
      return new StandIn<>(source);
    }
  }
}
