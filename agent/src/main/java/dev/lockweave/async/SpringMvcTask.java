package dev.lockweave.async;

import dev.lockweave.host.ReflectiveCalls;
import java.lang.reflect.Method;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A {@code Callable}, {@code WebAsyncTask} or {@code StreamingResponseBody} that is returned during
 * a Spring MVC request. An interceptor of that request hears when Spring runs it.
 */
final class SpringMvcTask implements AsyncWork {
  private static final String PACKAGE = "org.springframework.web.context.request.";
  private static final String MANAGER_ATTRIBUTE =
      PACKAGE + "async.WebAsyncManager.WEB_ASYNC_MANAGER";
  private static final int REQUEST_SCOPE = 0;
  private static final AtomicLong SERIAL = new AtomicLong();

  private static final ClassValue<Optional<Method>> CURRENT_REQUEST =
      new ClassValue<Optional<Method>>() {
        @Override
        protected Optional<Method> computeValue(Class<?> owner) {
          try {
            Class<?> holder = ReflectiveCalls.type(PACKAGE + "RequestContextHolder", owner);
            return Optional.of(ReflectiveCalls.method(holder, "getRequestAttributes"));
          } catch (IllegalStateException | LinkageError noSpringMvc) {
            return Optional.empty();
          }
        }
      };

  private enum State {
    RETURNED,
    SUBMITTED,
    RUNNING,
    ENDED,
    /** The request ended before the task began. */
    ABANDONED
  }

  private final Class<?> requestApi;
  private final Object request;
  private final Object asyncManager;
  private final AtomicReference<State> state = new AtomicReference<>(State.RETURNED);

  private SpringMvcTask(Class<?> requestApi, Object request, Object asyncManager) {
    this.requestApi = requestApi;
    this.request = request;
    this.asyncManager = asyncManager;
  }

  /** Null outside a request, where a {@code Callable} is a value like any other. */
  static @Nullable AsyncWork ofCurrentRequest(Class<?> owner) {
    Method getter = CURRENT_REQUEST.get(owner).orElse(null);
    Object request = getter == null ? null : ReflectiveCalls.call(getter, null);
    if (getter == null || request == null) {
      return null;
    }
    Class<?> api = getter.getReturnType();
    Object manager;
    try {
      Method getAttribute = ReflectiveCalls.method(api, "getAttribute", String.class, int.class);
      manager = ReflectiveCalls.call(getAttribute, request, MANAGER_ATTRIBUTE, REQUEST_SCOPE);
    } catch (IllegalStateException requestHasEnded) {
      return null;
    }
    return manager == null || isAlreadyAsync(manager)
        ? null
        : new SpringMvcTask(api, request, manager);
  }

  private static boolean isAlreadyAsync(Object manager) {
    return (Boolean)
        ReflectiveCalls.get(
            ReflectiveCalls.method(manager.getClass(), "isConcurrentHandlingStarted"), manager);
  }

  @Override
  public @Nullable Object follow(
      CompletionListener listener, @Nullable Object result, Class<?> declaredType) {
    String name = "lockweave-task-" + SERIAL.incrementAndGet();
    Class<?> interceptorApi =
        ReflectiveCalls.type(PACKAGE + "async.CallableProcessingInterceptor", requestApi);
    Object interceptor =
        ReflectiveCalls.implement(
            (method, args) -> intercept(listener, interceptorApi, method, args), interceptorApi);
    ReflectiveCalls.call(
        ReflectiveCalls.method(
            asyncManager.getClass(), "registerCallableInterceptor", Object.class, interceptorApi),
        asyncManager,
        name,
        interceptor);
    // The handler may have called the task itself, or dropped it.
    Runnable endIfNotSubmitted = () -> endIf(State.RETURNED, listener, false);
    ReflectiveCalls.call(
        ReflectiveCalls.method(
            requestApi, "registerDestructionCallback", String.class, Runnable.class, int.class),
        request,
        name,
        endIfNotSubmitted,
        REQUEST_SCOPE);
    return result;
  }

  private @Nullable Object intercept(
      CompletionListener listener, Class<?> api, String method, Object[] args) {
    switch (method) {
      case "beforeConcurrentHandling":
        state.compareAndSet(State.RETURNED, State.SUBMITTED);
        return null;
      case "preProcess":
        state.compareAndSet(State.SUBMITTED, State.RUNNING);
        // The interceptor also sees any later task of the request, which is not this one's concern.
        if (state.get() == State.ABANDONED) {
          throw new CancellationException(
              "The request ended before its task began, and so did its lock");
        }
        return null;
      case "postProcess":
        boolean failed = args[2] instanceof Throwable;
        if (endIf(State.RUNNING, listener, failed) && !failed) {
          listener.throwIfLost();
        }
        return null;
      case "afterCompletion":
        endIf(State.SUBMITTED, listener, true);
        return null;
      default:
        // handleTimeout and handleError, which are left to the other interceptors.
        return noResult(api);
    }
  }

  private boolean endIf(State expected, CompletionListener listener, boolean failed) {
    boolean ends =
        state.compareAndSet(expected, expected == State.SUBMITTED ? State.ABANDONED : State.ENDED);
    if (ends) {
      listener.awaitStore(listener.workEnded(failed));
    }
    return ends;
  }

  private static Object noResult(Class<?> interceptorApi) {
    try {
      return interceptorApi.getField("RESULT_NONE").get(null);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(interceptorApi + " has no RESULT_NONE", e);
    }
  }
}
