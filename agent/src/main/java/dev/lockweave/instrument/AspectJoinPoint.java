package dev.lockweave.instrument;

import dev.lockweave.host.ReflectiveCalls;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The call that an aspect's advice is given: AspectJ's join point, or an AOP Alliance one. */
final class AspectJoinPoint {
  private static final ClassValue<Optional<JoinPointApi>> APIS =
      new ClassValue<Optional<JoinPointApi>>() {
        @Override
        protected Optional<JoinPointApi> computeValue(Class<?> type) {
          return apiOf(type);
        }
      };

  private final JoinPointApi api;
  private final Object point;

  private AspectJoinPoint(JoinPointApi api, Object point) {
    this.api = api;
    this.point = point;
  }

  /** Null if the advice is not of a kind that can let its call proceed. */
  static @Nullable AspectJoinPoint findIn(@Nullable Object[] adviceArguments) {
    for (Object argument : adviceArguments) {
      JoinPointApi api = argument == null ? null : APIS.get(argument.getClass()).orElse(null);
      if (argument != null && api != null) {
        return new AspectJoinPoint(api, argument);
      }
    }
    return null;
  }

  @Nullable Object bean() {
    return ReflectiveCalls.call(api.bean, point);
  }

  /** The method as the proxy has it; null where the advice is around something else. */
  @Nullable Method method() {
    Object methodSource = api.signature == null ? point : ReflectiveCalls.get(api.signature, point);
    return api.method.getDeclaringClass().isInstance(methodSource)
        ? (Method) ReflectiveCalls.call(api.method, methodSource)
        : null;
  }

  @Nullable Object[] arguments() {
    Object[] arguments = (Object[]) ReflectiveCalls.call(api.arguments, point);
    return arguments == null ? new Object[0] : arguments;
  }

  /** Runs the rest of the call, and throws what that throws. */
  @Nullable Object proceed() throws Throwable {
    try {
      return api.proceed.invoke(point);
    } catch (InvocationTargetException failure) {
      throw Objects.requireNonNull(failure.getCause());
    }
  }

  private static Optional<JoinPointApi> apiOf(@Nullable Class<?> type) {
    if (type == null) {
      return Optional.empty();
    } else if (type.getName().equals("org.aopalliance.intercept.MethodInvocation")) {
      return Optional.of(new JoinPointApi(type, "getThis", "getArguments", null, type));
    } else if (type.getName().equals("org.aspectj.lang.ProceedingJoinPoint")) {
      Class<?> signature = ReflectiveCalls.type("org.aspectj.lang.reflect.MethodSignature", type);
      return Optional.of(
          new JoinPointApi(
              type,
              "getTarget",
              "getArgs",
              ReflectiveCalls.method(type, "getSignature"),
              signature));
    }
    return Stream.concat(Arrays.stream(type.getInterfaces()), Stream.of(type.getSuperclass()))
        .map(AspectJoinPoint::apiOf)
        .filter(Optional::isPresent)
        .findFirst()
        .orElse(Optional.empty());
  }

  private static final class JoinPointApi {
    final Method bean;
    final Method arguments;
    final Method proceed;
    final @Nullable Method signature;
    final Method method;

    JoinPointApi(
        Class<?> type,
        String bean,
        String arguments,
        @Nullable Method signature,
        Class<?> methodSource) {
      this.bean = ReflectiveCalls.method(type, bean);
      this.arguments = ReflectiveCalls.method(type, arguments);
      this.proceed = ReflectiveCalls.method(type, "proceed");
      this.signature = signature;
      this.method = ReflectiveCalls.method(methodSource, "getMethod");
    }
  }
}
