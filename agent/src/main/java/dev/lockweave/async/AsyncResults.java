package dev.lockweave.async;

import dev.lockweave.host.Supertypes;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Recognises an asynchronous result by its class, whatever type the method declares. */
public final class AsyncResults {
  private static final Recognizer PLAIN_VALUE = (result, owner) -> null;

  private static final ClassValue<Recognizer> BY_CLASS =
      new ClassValue<Recognizer>() {
        @Override
        protected Recognizer computeValue(Class<?> type) {
          return Supertypes.of(type).stream()
              .map(AsyncResults::recognizerOf)
              .filter(Objects::nonNull)
              .findFirst()
              .orElse(PLAIN_VALUE);
        }
      };

  private AsyncResults() {}

  /** The work behind a result of the given method, or null for a plain value. */
  @SuppressWarnings("ReferenceEquality")
  public static @Nullable AsyncWork workOf(
      @Nullable Object result, Class<?> owner, String method, @Nullable StageRecorder recorder) {
    Object content = HttpEntities.unwrap(result);
    if (content instanceof Future || content instanceof CompletionStage) {
      // Spring runs a stream or an emitter inside a response entity, but waits for no future there.
      return content == result ? new FutureResult(content, owner, method, recorder) : null;
    }
    return content == null ? null : BY_CLASS.get(content.getClass()).workOf(content, owner);
  }

  private static @Nullable Recognizer recognizerOf(Class<?> type) {
    switch (type.getName()) {
      case "scala.concurrent.Future":
        return (result, owner) -> LibraryFuture.ofScala(type, result);
      case "io.vertx.core.Future":
        return (result, owner) -> LibraryFuture.ofVertx(type, result);
      case "kotlinx.coroutines.Job":
        return (result, owner) -> LibraryFuture.ofKotlinJob(type, result);
      case "java.util.concurrent.Callable":
      case "org.springframework.web.context.request.async.WebAsyncTask":
      case "org.springframework.web.servlet.mvc.method.annotation.StreamingResponseBody":
        return (result, owner) -> SpringMvcTask.ofCurrentRequest(owner);
      case SpringMvcSignals.DEFERRED_RESULT:
        return (result, owner) -> SpringMvcSignals.ofDeferredResult(type, result, owner);
      case SpringMvcSignals.EMITTER:
        return (result, owner) -> SpringMvcSignals.ofEmitter(result, owner);
      default:
        return null;
    }
  }

  private interface Recognizer {
    @Nullable AsyncWork workOf(Object result, Class<?> owner);
  }
}
