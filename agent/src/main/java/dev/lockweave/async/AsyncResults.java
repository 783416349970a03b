package dev.lockweave.async;

import dev.lockweave.host.ReflectiveCalls;
import dev.lockweave.host.Supertypes;
import java.lang.reflect.Method;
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

  /** The work behind a result of a method of the class {@code owner}, or null for a plain value. */
  public static @Nullable AsyncWork workOf(@Nullable Object result, Class<?> owner) {
    return result == null ? null : BY_CLASS.get(result.getClass()).workOf(result, owner);
  }

  private static @Nullable Recognizer recognizerOf(Class<?> type) {
    if (CompletionStage.class.isAssignableFrom(type) || Future.class.isAssignableFrom(type)) {
      return (result, owner) -> new FutureResult(result);
    }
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
        return (result, owner) -> SpringMvcSignals.ofDeferredResult(type, result);
      case SpringMvcSignals.EMITTER:
        return (result, owner) -> SignalledWork.of(result);
      case "org.springframework.http.HttpEntity":
        Method getBody = ReflectiveCalls.method(type, "getBody");
        return (result, owner) -> workOfBody(ReflectiveCalls.call(getBody, result), owner);
      default:
        return null;
    }
  }

  /** Spring MVC runs a stream or an emitter inside a response entity, but not a future. */
  private static @Nullable AsyncWork workOfBody(@Nullable Object body, Class<?> owner) {
    return body instanceof Future || body instanceof CompletionStage ? null : workOf(body, owner);
  }

  private interface Recognizer {
    @Nullable AsyncWork workOf(Object result, Class<?> owner);
  }
}
