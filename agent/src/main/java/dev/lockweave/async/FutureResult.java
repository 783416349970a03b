package dev.lockweave.async;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** The work behind a {@link CompletionStage} or {@link Future} that a method has returned. */
public final class FutureResult {
  private final Object source;
  private final CompletableFuture<@Nullable Object> outcome = new CompletableFuture<>();
  private final @Nullable PolledFuture polled;

  /** What the caller is to see. Nothing that is done to it reaches the work. */
  private final CompletableFuture<@Nullable Object> shown = new CompletableFuture<>();

  public FutureResult(Object source) {
    this.source = source;
    polled = tryCallback() ? null : PolledFuture.watch((Future<?>) source, outcome, shown);
  }

  private boolean tryCallback() {
    if (!(source instanceof CompletionStage)) {
      return false;
    }
    try {
      ((CompletionStage<?>) source).whenComplete((value, error) -> settle(outcome, value, error));
      return true;
    } catch (UnsupportedOperationException noCallbacks) {
      return false;
    }
  }

  public boolean isDone() {
    return outcome.isDone();
  }

  public boolean hasFailed() {
    return outcome.isCompletedExceptionally();
  }

  /**
   * Runs {@code listener} when the work ends. Returns a future that completes after that, or the
   * source itself if the method's return type allows nothing else.
   */
  public Object notifyWhenDone(CompletionListener listener, Class<?> returnType) {
    outcome.whenComplete(
        (value, error) ->
            CallbackExecutor.after(listener.workEnded(error != null))
                .thenRun(() -> settle(shown, value, error != null ? error : verdict(listener))));
    Object standIn = polled != null ? polled : shown;
    return returnType.isInstance(standIn) ? standIn : source;
  }

  private static @Nullable Throwable verdict(CompletionListener listener) {
    try {
      listener.throwIfLost();
      return null;
    } catch (RuntimeException | Error failure) {
      return failure;
    }
  }

  private static void settle(
      CompletableFuture<@Nullable Object> future,
      @Nullable Object value,
      @Nullable Throwable error) {
    if (error == null) {
      future.complete(value);
    } else {
      future.completeExceptionally(error);
    }
  }
}
