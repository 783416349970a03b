package dev.lockweave.async;

import dev.lockweave.host.ReflectiveCalls;
import java.lang.reflect.Method;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The work behind a {@link CompletionStage} or a {@link Future} that a method has returned. */
final class FutureResult implements AsyncWork {
  private final Object source;
  private final CompletableFuture<@Nullable Object> outcome = new CompletableFuture<>();

  /** What the caller is given. Nothing that the caller does to it reaches the work. */
  private final CompletableFuture<@Nullable Object> standIn;

  /** Null if the source takes a callback. */
  private final @Nullable PolledFuture polled;

  /** Set before the outcome, if the future has been given up while its work may be running. */
  private volatile @Nullable PossibleRunners stillRunning;

  /** The future is a result of the given method. */
  FutureResult(Object source, Class<?> owner, String method) {
    this.source = source;
    this.standIn =
        source instanceof CompletableFuture && source.getClass() != CompletableFuture.class
            ? new StandIn<>(source)
            : new CompletableFuture<>();
    this.polled =
        tryCallback(owner, method)
            ? null
            : PolledFuture.watch((Future<?>) source, outcome, standIn);
  }

  private boolean tryCallback(Class<?> owner, String method) {
    if (!(source instanceof CompletionStage)) {
      return false;
    }
    try {
      ((CompletionStage<?>) source)
          .whenComplete(
              (value, error) -> {
                try {
                  stillRunning = isGivenUp(error) ? runnersOfLambdasIn(owner, method) : null;
                } finally {
                  complete(outcome, value, error);
                }
              });
      return true;
    } catch (UnsupportedOperationException noCallbacks) {
      return false;
    }
  }

  /** Neither {@code orTimeout} nor {@code cancel} stops the work behind a CompletableFuture. */
  private static boolean isGivenUp(@Nullable Throwable error) {
    Throwable cause = error instanceof CompletionException ? error.getCause() : error;
    return cause instanceof TimeoutException || cause instanceof CancellationException;
  }

  /** Such a future has no link to its task, so the method's lambdas stand for it. Null if idle. */
  private static @Nullable PossibleRunners runnersOfLambdasIn(Class<?> owner, String method) {
    String className = owner.getName();
    String javaLambda = "lambda$" + method + '$';
    String kotlinLambda = method + "$lambda";
    PossibleRunners runners =
        new PossibleRunners(
            frame ->
                frame.getClassName().equals(className)
                    && (frame.getMethodName().startsWith(javaLambda)
                        || frame.getMethodName().startsWith(kotlinLambda)));
    return runners.search() ? runners : null;
  }

  @Override
  public boolean isDone() {
    return outcome.isDone() && stillRunning == null;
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
            PossibleRunners runners = stillRunning;
            if (runners != null) {
              Poller.until(() -> endUnlessRunning(runners, listener));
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

  private static boolean endUnlessRunning(PossibleRunners runners, CompletionListener listener) {
    boolean ended = !runners.anyLeft();
    if (ended) {
      listener.workEnded(true);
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
