package dev.lockweave.async;

import dev.lockweave.host.ReflectiveAccess;
import dev.lockweave.host.ReflectiveCalls;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** The members of Kotlin's coroutine API in one application. kotlinx.coroutines may be absent. */
final class KotlinApi {
  private static final String CONTINUATION = "kotlin.coroutines.Continuation";

  private static final ClassValue<KotlinApi> OF_CLASS =
      new ClassValue<KotlinApi>() {
        @Override
        protected KotlinApi computeValue(Class<?> type) {
          Class<?> continuation = ReflectiveCalls.type(CONTINUATION, type);
          return type == continuation ? new KotlinApi(continuation) : get(continuation);
        }
      };

  final Object suspended;
  final Class<?> stackFrame;
  final Method getCallerFrame;
  final Method resumeWith;
  final Method getContext;
  final Method getElement;
  final Method createFailure;
  final Method interceptContinuation;
  final @Nullable Object interceptorKey;
  final @Nullable Object jobKey;
  final @Nullable Object reactorContextKey;
  private final Class<?> continuation;
  private final Class<?> failure;
  private final Method throwOnFailure;

  private KotlinApi(Class<?> continuation) {
    this.continuation = continuation;
    Method getSuspended =
        ReflectiveCalls.method(
            type("kotlin.coroutines.intrinsics.IntrinsicsKt"), "getCOROUTINE_SUSPENDED");
    suspended = ReflectiveCalls.get(ReflectiveAccess.to(getSuspended), null);
    stackFrame = type("kotlin.coroutines.jvm.internal.CoroutineStackFrame");
    getCallerFrame = ReflectiveCalls.method(stackFrame, "getCallerFrame");
    resumeWith = ReflectiveCalls.method(continuation, "resumeWith", Object.class);
    getContext = ReflectiveCalls.method(continuation, "getContext");
    getElement =
        ReflectiveCalls.method(
            getContext.getReturnType(), "get", type("kotlin.coroutines.CoroutineContext$Key"));
    failure = type("kotlin.Result$Failure");
    createFailure =
        ReflectiveCalls.method(type("kotlin.ResultKt"), "createFailure", Throwable.class);
    throwOnFailure =
        ReflectiveCalls.method(type("kotlin.ResultKt"), "throwOnFailure", Object.class);
    String interceptor = "kotlin.coroutines.ContinuationInterceptor";
    interceptContinuation =
        ReflectiveCalls.method(type(interceptor), "interceptContinuation", continuation);
    interceptorKey = contextKey(interceptor);
    jobKey = contextKey("kotlinx.coroutines.Job");
    reactorContextKey = contextKey("kotlinx.coroutines.reactor.ReactorContext");
  }

  static KotlinApi seenBy(Class<?> neighbour) {
    return OF_CLASS.get(neighbour);
  }

  /** The exception inside what a continuation is resumed with, or null if that is a value. */
  @Nullable Throwable failureOf(@Nullable Object result) throws IllegalAccessException {
    try {
      if (failure.isInstance(result)) {
        throwOnFailure.invoke(null, result);
      }
      return null;
    } catch (InvocationTargetException thrown) {
      return thrown.getCause();
    }
  }

  Runnable onCancellation(Object job, Runnable task) {
    Class<?> function = type("kotlin.jvm.functions.Function1");
    Object handler =
        ReflectiveCalls.implement(
            (method, args) -> {
              task.run();
              return null;
            },
            function);
    Method register = jobMethod("invokeOnCompletion", boolean.class, boolean.class, function);
    Object registration = ReflectiveCalls.get(register, job, true, true, handler);
    return () ->
        ReflectiveCalls.call(
            ReflectiveCalls.method(register.getReturnType(), "dispose"), registration);
  }

  @Nullable Throwable cancellationOf(Object job) {
    return (Boolean) ReflectiveCalls.get(jobMethod("isCancelled"), job)
        ? (Throwable) ReflectiveCalls.get(jobMethod("getCancellationException"), job)
        : null;
  }

  /** Null if the job has no parent, and before kotlinx.coroutines 1.7, which does not tell. */
  @Nullable Object parentOf(Object job) {
    try {
      return ReflectiveCalls.call(jobMethod("getParent"), job);
    } catch (IllegalStateException absentMethod) {
      return null;
    }
  }

  private Method jobMethod(String name, Class<?>... parameters) {
    return ReflectiveCalls.method(type("kotlinx.coroutines.Job"), name, parameters);
  }

  private Class<?> type(String name) {
    return ReflectiveCalls.type(name, continuation);
  }

  private @Nullable Object contextKey(String elementClass) {
    try {
      return type(elementClass).getField("Key").get(null);
    } catch (IllegalStateException | ReflectiveOperationException absentLibrary) {
      return null;
    }
  }
}
