package dev.lockweave.http;

import dev.lockweave.host.ReflectiveCalls;
import dev.lockweave.host.Supertypes;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An object of the servlet API, in its javax or its jakarta edition. Methods are called through the
 * API's own types, because a container's classes are often not public.
 */
final class ServletObject {
  private static final Pattern API_TYPE = Pattern.compile("(javax|jakarta)\\.servlet\\..*");

  /** By name and number of parameters, which tell apart all the methods that the agent calls. */
  private static final ClassValue<Map<String, Method>> METHODS =
      new ClassValue<Map<String, Method>>() {
        @Override
        protected Map<String, Method> computeValue(Class<?> type) {
          Map<String, Method> methods = new HashMap<>();
          for (Class<?> supertype : Supertypes.of(type)) {
            if (API_TYPE.matcher(supertype.getName()).matches()) {
              for (Method method : supertype.getMethods()) {
                methods.put(method.getName() + method.getParameterCount(), method);
              }
            }
          }
          return methods;
        }
      };

  private final Object target;

  ServletObject(Object target) {
    this.target = target;
  }

  boolean hasMethod(String name) {
    return METHODS.get(target.getClass()).containsKey(name + 0);
  }

  /** For a method without parameters. */
  Class<?> returnTypeOf(String name) {
    return Objects.requireNonNull(METHODS.get(target.getClass()).get(name + 0)).getReturnType();
  }

  @Nullable Object call(String name, @Nullable Object... arguments) {
    Method method = METHODS.get(target.getClass()).get(name + arguments.length);
    if (method == null) {
      throw new IllegalStateException(target.getClass().getName() + " has no method " + name);
    }
    return ReflectiveCalls.call(method, target, arguments);
  }

  @Nullable String text(String name, @Nullable Object... arguments) {
    return (String) call(name, arguments);
  }
}
