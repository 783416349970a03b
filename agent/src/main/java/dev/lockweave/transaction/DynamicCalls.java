package dev.lockweave.transaction;

import dev.lockweave.host.ReflectiveAccess;
import dev.lockweave.host.ReflectiveCalls;
import java.lang.invoke.MethodType;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Calls an ORM's public methods by name, choosing the overload by the arguments. Across an ORM's
 * versions the names of its methods stay, while their declaring and parameter types move.
 */
final class DynamicCalls {
  /** The values are JDK types only, so that the application's classes do not pin the agent. */
  private static final ClassValue<Map<String, Method[]>> METHODS_BY_NAME =
      new ClassValue<Map<String, Method[]>>() {
        @Override
        protected Map<String, Method[]> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  private DynamicCalls() {}

  static @Nullable Object call(Object target, String name, @Nullable Object... args) {
    for (Method method : methods(target.getClass(), name)) {
      if (accepts(method, args)) {
        return ReflectiveCalls.call(method, target, args);
      }
    }
    throw new IllegalStateException(target.getClass().getName() + " has no method " + name);
  }

  /** Calls a method that never returns null. */
  static Object get(Object target, String name, @Nullable Object... args) {
    return Objects.requireNonNull(call(target, name, args), name);
  }

  static boolean is(Object target, String name, @Nullable Object... args) {
    return (Boolean) get(target, name, args);
  }

  /** Calls a getter that a superclass declares, whatever its visibility. */
  static @Nullable Object callProtected(Object target, String name) {
    Method[] getter =
        METHODS_BY_NAME
            .get(target.getClass())
            .computeIfAbsent(
                "protected " + name,
                absent -> new Method[] {declaredGetter(target.getClass(), name)});
    return ReflectiveCalls.call(getter[0], target);
  }

  private static Method declaredGetter(Class<?> type, String name) {
    try {
      return ReflectiveAccess.to(type.getDeclaredMethod(name));
    } catch (NoSuchMethodException inherited) {
      return declaredGetter(Objects.requireNonNull(type.getSuperclass(), name), name);
    }
  }

  static boolean has(Object target, String name) {
    return methods(target.getClass(), name).length > 0;
  }

  /** Creates an object of a class that {@code neighbour}'s class loader can see. */
  static Object create(String className, Object neighbour, Object... args) {
    try {
      return Stream.of(ReflectiveCalls.type(className, neighbour.getClass()).getConstructors())
          .filter(constructor -> accepts(constructor, args))
          .findFirst()
          .orElseThrow(NoSuchMethodException::new)
          .newInstance(args);
    } catch (ReflectiveOperationException failure) {
      throw new IllegalStateException("Cannot create a " + className, failure);
    }
  }

  /** Finds a constant of an enum that {@code neighbour}'s class loader can see. */
  static Object constant(String enumName, Object neighbour, String name) {
    Class<?> type = ReflectiveCalls.type(enumName, neighbour.getClass());
    return ReflectiveCalls.get(ReflectiveCalls.method(type, "valueOf", String.class), null, name);
  }

  private static Method[] methods(Class<?> type, String name) {
    Map<String, Method[]> byName = METHODS_BY_NAME.get(type);
    Method[] methods = byName.get(name);
    if (methods == null) {
      methods =
          Stream.of(type.getMethods())
              .filter(method -> method.getName().equals(name))
              .map(ReflectiveAccess::to)
              .toArray(Method[]::new);
      byName.put(name, methods);
    }
    return methods;
  }

  private static boolean accepts(Executable method, @Nullable Object[] args) {
    if (method.getParameterCount() != args.length) {
      return false;
    }
    Class<?>[] types = method.getParameterTypes();
    for (int i = 0; i < args.length; i++) {
      Class<?> type =
          types[i].isPrimitive() ? MethodType.methodType(types[i]).wrap().returnType() : types[i];
      if (args[i] == null ? types[i].isPrimitive() : !type.isInstance(args[i])) {
        return false;
      }
    }
    return true;
  }
}
