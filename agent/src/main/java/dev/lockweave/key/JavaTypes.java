package dev.lockweave.key;

import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.nio.file.Path;
import java.util.AbstractList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Helpers for classes and generic types. */
public final class JavaTypes {
  private static final ClassValue<Boolean> IDENTITY_TEXT =
      new ClassValue<Boolean>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return declarerOf(type, "toString") == Object.class;
        }
      };

  private JavaTypes() {}

  public static boolean isJdk(Class<?> type) {
    return type.getClassLoader() == null || type.getName().startsWith("java.");
  }

  public static boolean isRecord(Class<?> type) {
    return type.getSuperclass() != null
        && type.getSuperclass().getName().equals("java.lang.Record");
  }

  public static boolean hasIdentityText(Class<?> type) {
    return IDENTITY_TEXT.get(type);
  }

  /** The class that declares a public method without parameters; {@code Object} if none does. */
  static Class<?> declarerOf(Class<?> type, String method) {
    try {
      return type.getMethod(method).getDeclaringClass();
    } catch (NoSuchMethodException onAnInterface) {
      return Object.class;
    }
  }

  public static Class<?> boxed(Class<?> type) {
    return type.isPrimitive() ? MethodType.methodType(type).wrap().returnType() : type;
  }

  public static Class<?> raw(Type type) {
    if (type instanceof ParameterizedType) {
      return raw(((ParameterizedType) type).getRawType());
    } else if (type instanceof WildcardType) {
      return raw(((WildcardType) type).getUpperBounds()[0]);
    } else if (type instanceof TypeVariable) {
      return raw(((TypeVariable<?>) type).getBounds()[0]);
    }
    return type instanceof GenericArrayType ? Object[].class : boxed((Class<?>) type);
  }

  /** What an array, collection or {@code Optional} holds; of a map, its values. */
  public static Type element(Type type) {
    if (type instanceof GenericArrayType) {
      return ((GenericArrayType) type).getGenericComponentType();
    } else if (type instanceof ParameterizedType && isJdk(raw(type))) {
      Type[] arguments = ((ParameterizedType) type).getActualTypeArguments();
      return arguments.length == 0 ? Object.class : arguments[arguments.length - 1];
    }
    return raw(type).isArray() ? raw(type).getComponentType() : Object.class;
  }

  public static Type unwrap(Type type) {
    return raw(type) == Optional.class ? element(type) : type;
  }

  public static @Nullable Object unwrap(@Nullable Object value) {
    return value instanceof Optional ? ((Optional<?>) value).orElse(null) : value;
  }

  /** Whether values of the type are taken element by element. A path is one value. */
  public static boolean isSequence(Class<?> type) {
    return type.isArray()
        || (Iterable.class.isAssignableFrom(type) && !Path.class.isAssignableFrom(type));
  }

  /** The elements of an array of any kind, or of an {@code Iterable}. */
  public static Iterable<?> elements(Object sequence) {
    if (sequence instanceof Iterable) {
      return (Iterable<?>) sequence;
    }
    return new AbstractList<Object>() {
      @Override
      public Object get(int index) {
        return Array.get(sequence, index);
      }

      @Override
      public int size() {
        return Array.getLength(sequence);
      }
    };
  }

  /** Whether the order of a collection's elements is part of its value. */
  public static boolean isOrdered(Object sequence) {
    return sequence instanceof List
        || sequence instanceof Deque
        || !(sequence instanceof Collection);
  }

  /**
   * Describes a value by its class for a message. The content is left out, since it may be private.
   */
  public static String describe(@Nullable Object value) {
    return value == null ? "null" : "a " + value.getClass().getTypeName();
  }
}
