package dev.lockweave.async;

import dev.lockweave.host.ReflectiveAccess;
import dev.lockweave.host.ReflectiveCalls;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The values that Kotlin functions return, as the JVM sees them. */
public final class KotlinResults {
  private static final ClassValue<Optional<Method>> BOX_METHODS =
      new ClassValue<Optional<Method>>() {
        @Override
        protected Optional<Method> computeValue(Class<?> type) {
          // Only Kotlin's own classes are searched, since others may mention classes that are
          // absent.
          boolean isKotlin =
              Arrays.stream(type.getAnnotations())
                  .anyMatch(each -> each.annotationType().getName().equals("kotlin.Metadata"));
          return (isKotlin ? Arrays.stream(type.getDeclaredMethods()) : Stream.<Method>empty())
              .filter(method -> method.getName().equals("box-impl"))
              .findAny()
              .map(ReflectiveAccess::to);
        }
      };

  private KotlinResults() {}

  public static boolean isUnit(Class<?> type) {
    return type.getName().equals("kotlin.Unit");
  }

  public static Object unit(Class<?> unitType) {
    try {
      return unitType.getField("INSTANCE").get(null);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("kotlin.Unit has no instance", e);
    }
  }

  /**
   * The {@code T} of a suspend function's {@code Continuation<? super T>}, or else {@code Object}.
   */
  public static Class<?> valueTypeOf(Class<?> owner, String name, String descriptor) {
    Type type;
    try {
      Class<?>[] parameters =
          MethodType.fromMethodDescriptorString(descriptor, owner.getClassLoader())
              .parameterArray();
      type =
          owner.getDeclaredMethod(name, parameters)
              .getGenericParameterTypes()[parameters.length - 1];
    } catch (NoSuchMethodException | TypeNotPresentException | LinkageError absentClass) {
      return Object.class;
    }
    if (!(type instanceof ParameterizedType)) {
      return Object.class;
    }
    type = ((ParameterizedType) type).getActualTypeArguments()[0];
    if (type instanceof WildcardType && ((WildcardType) type).getLowerBounds().length > 0) {
      type = ((WildcardType) type).getLowerBounds()[0];
    }
    if (type instanceof ParameterizedType) {
      type = ((ParameterizedType) type).getRawType();
    }
    return type instanceof Class ? (Class<?>) type : Object.class;
  }

  /** A suspend function returns a value class unboxed, but resumes a continuation with it boxed. */
  public static @Nullable Object forContinuation(@Nullable Object returned, Class<?> valueType) {
    Method box = BOX_METHODS.get(valueType).orElse(null);
    // A null is a successful Result's content. For any other class it is taken to be no value at
    // all.
    boolean isUnboxed =
        returned == null
            ? valueType.getName().equals("kotlin.Result")
            : !valueType.isInstance(returned);
    return box != null && isUnboxed ? ReflectiveCalls.call(box, null, returned) : returned;
  }
}
