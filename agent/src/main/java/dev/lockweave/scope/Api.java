package dev.lockweave.scope;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The public API of a library that the application brings, and that the agent cannot link to. */
final class Api {
  private Api() {}

  /** A class as {@code neighbour} sees it. */
  static Class<?> type(String name, Class<?> neighbour) {
    try {
      return Class.forName(name, false, neighbour.getClassLoader());
    } catch (ClassNotFoundException absent) {
      throw new IllegalStateException("There is no class " + name, absent);
    }
  }

  static Method method(Class<?> type, String name, Class<?>... parameters) {
    try {
      return type.getMethod(name, parameters);
    } catch (NoSuchMethodException absent) {
      throw new IllegalStateException(type.getName() + " has no method " + name, absent);
    }
  }

  static Object create(Class<?> type, Object argument) {
    try {
      return type.getConstructor(argument.getClass()).newInstance(argument);
    } catch (ReflectiveOperationException failure) {
      throw unchecked(failure);
    }
  }

  static @Nullable Object call(Method method, @Nullable Object on, @Nullable Object... args) {
    try {
      return method.invoke(on, args);
    } catch (ReflectiveOperationException failure) {
      throw unchecked(failure);
    }
  }

  /** Calls a method that never returns null. */
  static Object get(Method method, @Nullable Object on, @Nullable Object... args) {
    return Objects.requireNonNull(call(method, on, args));
  }

  /** An object with identity, whose other methods are all answered by {@code callbacks}. */
  static Object implement(Callback callbacks, Class<?>... interfaces) {
    return Proxy.newProxyInstance(
        interfaces[0].getClassLoader(),
        interfaces,
        (self, method, args) -> {
          switch (method.getName()) {
            case "equals":
              return self == args[0];
            case "hashCode":
              return System.identityHashCode(self);
            case "toString":
              return "Lockweave's " + interfaces[0].getSimpleName();
            default:
              return callbacks.answer(method.getName(), args == null ? new Object[0] : args);
          }
        });
  }

  private static RuntimeException unchecked(ReflectiveOperationException failure) {
    Throwable cause = failure instanceof InvocationTargetException ? failure.getCause() : failure;
    if (cause instanceof Error) {
      throw (Error) cause;
    }
    return cause instanceof RuntimeException
        ? (RuntimeException) cause
        : new IllegalStateException(cause);
  }

  interface Callback {
    @Nullable Object answer(String method, Object[] args);
  }
}
