package dev.lockweave.async;

import dev.lockweave.host.ReflectiveCalls;
import java.lang.reflect.Method;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The Spring MVC request that a thread is serving, before it has become asynchronous. */
final class SpringMvcRequest {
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

  private final Class<?> requestApi;
  private final Object request;
  private final Object asyncManager;

  private SpringMvcRequest(Class<?> requestApi, Object request, Object asyncManager) {
    this.requestApi = requestApi;
    this.request = request;
    this.asyncManager = asyncManager;
  }

  /** Null if there is none. Spring is looked for through the class loader of {@code owner}. */
  static @Nullable SpringMvcRequest current(Class<?> owner) {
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
        : new SpringMvcRequest(api, request, manager);
  }

  private static boolean isAlreadyAsync(Object manager) {
    return (Boolean)
        ReflectiveCalls.get(
            ReflectiveCalls.method(manager.getClass(), "isConcurrentHandlingStarted"), manager);
  }

  /** Spring's interface for intercepting a "Callable" or a "DeferredResult". */
  Class<?> interceptorApi(String resultKind) {
    return ReflectiveCalls.type(
        PACKAGE + "async." + resultKind + "ProcessingInterceptor", requestApi);
  }

  /** Has Spring call {@code interceptor} for the methods of {@link #interceptorApi}. */
  void intercept(String resultKind, ReflectiveCalls.Callback interceptor) {
    Class<?> api = interceptorApi(resultKind);
    ReflectiveCalls.call(
        ReflectiveCalls.method(
            asyncManager.getClass(), "register" + resultKind + "Interceptor", Object.class, api),
        asyncManager,
        uniqueName(),
        ReflectiveCalls.implement(interceptor, api));
  }

  /** Runs {@code action} when this thread leaves the request, which may go on asynchronously. */
  void whenThreadLeaves(Runnable action) {
    ReflectiveCalls.call(
        ReflectiveCalls.method(
            requestApi, "registerDestructionCallback", String.class, Runnable.class, int.class),
        request,
        uniqueName(),
        action,
        REQUEST_SCOPE);
  }

  private static String uniqueName() {
    return "lockweave-" + SERIAL.incrementAndGet();
  }
}
