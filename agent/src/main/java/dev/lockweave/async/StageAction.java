package dev.lockweave.async;

import java.lang.ref.WeakReference;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Stands around the action that the application gives to a {@link CompletableFuture}. */
final class StageAction {
  private final FutureStage stage;

  /** It is weak, so that work which goes on after the call is no longer recorded. */
  private final WeakReference<StageRecorder> recorder;

  private final boolean composes;

  StageAction(FutureStage stage, WeakReference<StageRecorder> recorder, boolean composes) {
    this.stage = stage;
    this.recorder = recorder;
    this.composes = composes;
  }

  /** The wrapper has the type that the method declares, since one object may be of several. */
  @SuppressWarnings({"unchecked", "NullAway"}) // Any value passes through, null included.
  Object wrap(Object action, String method) {
    if (method.contains("/Supplier;")) {
      return (Supplier<Object>) () -> get(null, (Supplier<Object>) action);
    } else if (method.contains("/Function;")) {
      return (Function<Object, Object>)
          value -> get(value, () -> ((Function<Object, Object>) action).apply(value));
    } else if (method.contains("/BiFunction;")) {
      return (BiFunction<Object, Object, Object>)
          (a, b) -> get(b, () -> ((BiFunction<Object, Object, Object>) action).apply(a, b));
    } else if (method.contains("/Consumer;")) {
      return (Consumer<Object>) value -> run(null, () -> ((Consumer<Object>) action).accept(value));
    } else if (method.contains("/BiConsumer;")) {
      return (BiConsumer<Object, Object>)
          (a, b) -> run(b, () -> ((BiConsumer<Object, Object>) action).accept(a, b));
    }
    return (Runnable) () -> run(null, (Runnable) action);
  }

  private void run(@Nullable Object lastArgument, Runnable action) {
    get(
        lastArgument,
        () -> {
          action.run();
          return null;
        });
  }

  private @Nullable Object get(@Nullable Object lastArgument, Supplier<@Nullable Object> action) {
    if (!stage.beginAction(lastArgument)) {
      // The future is complete, so it ignores this result.
      return null;
    }
    FutureStage composed = null;
    try {
      StageRecorder current = recorder.get();
      if (current == null) {
        return action.get();
      }
      Runnable stopRecording = current.recordOnThisThread();
      try {
        Object result = action.get();
        if (composes && result instanceof CompletableFuture) {
          composed = current.stageOf((CompletableFuture<?>) result);
        }
        return result;
      } finally {
        stopRecording.run();
      }
    } finally {
      stage.endAction(composed);
    }
  }
}
