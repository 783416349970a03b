package dev.lockweave.host;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Calls into a library that the application brings, and that the agent cannot link to. */
public final class ReflectiveCalls {
  private ReflectiveCalls() {}

  /** Finds a class through the class loader of {@code neighbour}. */
  public static Class<?> type(String name, Class<?> neighbour) {
    try {
      return Class.forName(name, false, neighbour.getClassLoader());
    } catch (ClassNotFoundException absent) {
      throw new IllegalStateException("There is no class " + name, absent);
    }
  }

  public static Method method(Class<?> type, String name, Class<?>... parameters) {
    try {
      return type.getMethod(name, parameters);
    } catch (NoSuchMethodException absent) {
      throw new IllegalStateException(type.getName() + " has no method " + name, absent);
    }
  }

  public static Object create(Class<?> type, Object argument) {
    try {
      return type.getConstructor(argument.getClass()).newInstance(argument);
    } catch (ReflectiveOperationException failure) {
      throw unchecked(failure);
    }
  }

  public static @Nullable Object call(
      Method method, @Nullable Object on, @Nullable Object... args) {
    try {
      return method.invoke(on, args);
    } catch (ReflectiveOperationException failure) {
      throw unchecked(failure);
    }
  }

  /** Calls a method that never returns null. */
  public static Object get(Method method, @Nullable Object on, @Nullable Object... args) {
    return Objects.requireNonNull(call(method, on, args));
  }

  /** A proxy that is equal only to itself, and passes its other methods to {@code callbacks}. */
  public static Object implement(Callback callbacks, Class<?>... interfaces) {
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
              Object[] given = args == null ? new Object[0] : args;
              return Privileged.call(() -> callbacks.answer(method.getName(), given));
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

  /** The implementation of a proxy's methods. */
  public interface Callback {
    @Nullable Object answer(String method, Object[] args);
  }
}
