package dev.lockweave.async;

import dev.lockweave.hook.InterceptedCall;
import dev.lockweave.hook.MethodHook;
import dev.lockweave.host.ReflectiveCalls;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Hears when the application completes Spring MVC's {@code DeferredResult} or an emitter. */
public final class SpringMvcSignals {
  static final String DEFERRED_RESULT =
      "org.springframework.web.context.request.async.DeferredResult";
  static final String EMITTER =
      "org.springframework.web.servlet.mvc.method.annotation.ResponseBodyEmitter";

  /** Spring's listener for a request's time-out and errors. */
  private static final String CONTAINER_LISTENER =
      "org.springframework.web.context.request.async.StandardServletAsyncWebRequest";

  private SpringMvcSignals() {}

  public static List<MethodHook> hooks() {
    return Arrays.asList(
        MethodHook.of(
            DEFERRED_RESULT + "#setResult",
            (self, args) -> onResult(self, args[0] instanceof Throwable)),
        MethodHook.of(DEFERRED_RESULT + "#setErrorResult", (self, args) -> onResult(self, true)),
        // Spring sets a time-out's default result through this method alone.
        MethodHook.of(
            DEFERRED_RESULT + "#setResultInternal",
            (self, args) -> onResult(self, args[0] instanceof Throwable)),
        MethodHook.of(EMITTER + "#complete", (self, args) -> onEmitterEnd(self, false)),
        MethodHook.of(EMITTER + "#completeWithError", (self, args) -> onEmitterEnd(self, true)));
  }

  static AsyncWork ofDeferredResult(Class<?> api, Object deferredResult, Class<?> owner) {
    Method hasResult = ReflectiveCalls.method(api, "hasResult");
    Predicate<Object> isSet = handle -> (Boolean) ReflectiveCalls.get(hasResult, handle);
    SignalledWork work = SignalledWork.of(deferredResult).alsoEndsWhen(isSet);
    if (isSet.test(deferredResult)) {
      Object value = ReflectiveCalls.call(ReflectiveCalls.method(api, "getResult"), deferredResult);
      work.signalEnd(value instanceof Throwable);
    }
    return watchRequest(work, owner);
  }

  static AsyncWork ofEmitter(Object emitter, Class<?> owner) {
    return watchRequest(SignalledWork.of(emitter), owner);
  }

  /** Tells the work when its request is over. Spring serves an emitter through a DeferredResult. */
  private static AsyncWork watchRequest(SignalledWork work, Class<?> owner) {
    if (work.isDone()) {
      return work;
    }
    work.startedBy(owner);
    SpringMvcRequest request = SpringMvcRequest.current(owner);
    if (request == null) {
      work.markRequestOver();
      return work;
    }
    AtomicBoolean becameAsync = new AtomicBoolean();
    request.intercept(
        "DeferredResult",
        (method, args) -> {
          if (method.equals("beforeConcurrentHandling")) {
            becameAsync.set(true);
          } else if (method.equals("afterCompletion")) {
            work.markRequestOver();
          }
          // For handleTimeout and handleError, this passes the event to the next interceptor.
          return true;
        });
    request.whenThreadLeaves(
        () -> {
          if (!becameAsync.get()) {
            work.markRequestOver();
          }
        });
    return work;
  }

  private static @Nullable InterceptedCall onResult(@Nullable Object self, boolean failed) {
    Object deferredResult = Objects.requireNonNull(self);
    SignalledWork work = SignalledWork.find(deferredResult);
    RuntimeException loss = work == null ? null : signal(work, failed);
    if (loss != null) {
      // The application's own result then comes too late, and is ignored.
      Class<?> api = ReflectiveCalls.type(DEFERRED_RESULT, deferredResult.getClass());
      ReflectiveCalls.call(
          ReflectiveCalls.method(api, "setErrorResult", Object.class), deferredResult, loss);
    }
    return null;
  }

  /**
   * An emitter does not say whether it is complete, so its end is noted even before it is known.
   */
  private static @Nullable InterceptedCall onEmitterEnd(@Nullable Object self, boolean failed) {
    signal(SignalledWork.of(Objects.requireNonNull(self)), failed);
    return null;
  }

  private static @Nullable RuntimeException signal(SignalledWork work, boolean failed) {
    if (work.isDone()) {
      return null;
    }
    if (Arrays.stream(new Throwable().getStackTrace())
        .anyMatch(frame -> frame.getClassName().equals(CONTAINER_LISTENER))) {
      work.markTimedOut();
      return null;
    }
    return work.signalEnd(failed);
  }
}
