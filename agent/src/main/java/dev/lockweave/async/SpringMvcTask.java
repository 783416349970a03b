package dev.lockweave.async;

import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A {@code Callable}, {@code WebAsyncTask} or {@code StreamingResponseBody} that is returned during
 * a Spring MVC request. An interceptor of that request hears when Spring runs it.
 */
final class SpringMvcTask implements AsyncWork {
  private enum State {
    RETURNED,
    SUBMITTED,
    RUNNING,
    ENDED,
    /** The request ended before the task began. */
    ABANDONED
  }

  private final SpringMvcRequest request;
  private final AtomicReference<State> state = new AtomicReference<>(State.RETURNED);

  private SpringMvcTask(SpringMvcRequest request) {
    this.request = request;
  }

  /** Null outside a request, where a {@code Callable} is a value like any other. */
  static @Nullable AsyncWork ofCurrentRequest(Class<?> owner) {
    SpringMvcRequest request = SpringMvcRequest.current(owner);
    return request == null ? null : new SpringMvcTask(request);
  }

  @Override
  public @Nullable Object follow(
      CompletionListener listener, @Nullable Object result, Class<?> declaredType) {
    request.intercept("Callable", (method, args) -> intercept(listener, method, args));
    // The handler may have called the task itself, or dropped it.
    request.whenThreadLeaves(() -> endIf(State.RETURNED, listener, false));
    return result;
  }

  private @Nullable Object intercept(CompletionListener listener, String method, Object[] args) {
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
        return noResult(request.interceptorApi("Callable"));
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
