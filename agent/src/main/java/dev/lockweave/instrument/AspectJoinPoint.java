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
  private static final ClassValue<Optional<Flavour>> FLAVOURS =
      new ClassValue<Optional<Flavour>>() {
        @Override
        protected Optional<Flavour> computeValue(Class<?> type) {
          return flavourOf(type);
        }
      };

  private final Flavour flavour;
  private final Object point;

  private AspectJoinPoint(Flavour flavour, Object point) {
    this.flavour = flavour;
    this.point = point;
  }

  /** Null if the advice is not of a kind that can let its call proceed. */
  static @Nullable AspectJoinPoint among(@Nullable Object[] adviceArguments) {
    for (Object argument : adviceArguments) {
      Flavour flavour = argument == null ? null : FLAVOURS.get(argument.getClass()).orElse(null);
      if (argument != null && flavour != null) {
        return new AspectJoinPoint(flavour, argument);
      }
    }
    return null;
  }

  @Nullable Object bean() {
    return ReflectiveCalls.call(flavour.bean, point);
  }

  /** The method as the proxy has it; null where the advice is around something else. */
  @Nullable Method method() {
    Object described =
        flavour.signature == null ? point : ReflectiveCalls.get(flavour.signature, point);
    return flavour.method.getDeclaringClass().isInstance(described)
        ? (Method) ReflectiveCalls.call(flavour.method, described)
        : null;
  }

  @Nullable Object[] arguments() {
    Object[] arguments = (Object[]) ReflectiveCalls.call(flavour.arguments, point);
    return arguments == null ? new Object[0] : arguments;
  }

  /** Runs the rest of the call, and throws what that throws. */
  @Nullable Object proceed() throws Throwable {
    try {
      return flavour.proceed.invoke(point);
    } catch (InvocationTargetException failure) {
      throw Objects.requireNonNull(failure.getCause());
    }
  }

  private static Optional<Flavour> flavourOf(@Nullable Class<?> type) {
    if (type == null) {
      return Optional.empty();
    } else if (type.getName().equals("org.aopalliance.intercept.MethodInvocation")) {
      return Optional.of(new Flavour(type, "getThis", "getArguments", null, type));
    } else if (type.getName().equals("org.aspectj.lang.ProceedingJoinPoint")) {
      Class<?> signature = ReflectiveCalls.type("org.aspectj.lang.reflect.MethodSignature", type);
      return Optional.of(
          new Flavour(
              type,
              "getTarget",
              "getArgs",
              ReflectiveCalls.method(type, "getSignature"),
              signature));
    }
    return Stream.concat(Arrays.stream(type.getInterfaces()), Stream.of(type.getSuperclass()))
        .map(AspectJoinPoint::flavourOf)
        .filter(Optional::isPresent)
        .findFirst()
        .orElse(Optional.empty());
  }

  private static final class Flavour {
    final Method bean;
    final Method arguments;
    final Method proceed;
    final @Nullable Method signature;
    final Method method;

    Flavour(
        Class<?> api,
        String bean,
        String arguments,
        @Nullable Method signature,
        Class<?> described) {
      this.bean = ReflectiveCalls.method(api, bean);
      this.arguments = ReflectiveCalls.method(api, arguments);
      this.proceed = ReflectiveCalls.method(api, "proceed");
      this.signature = signature;
      this.method = ReflectiveCalls.method(described, "getMethod");
    }
  }
}
