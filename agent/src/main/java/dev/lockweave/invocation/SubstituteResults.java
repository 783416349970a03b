package dev.lockweave.invocation;

import dev.lockweave.async.ReactorPublishers;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Values that a method can return in place of running. */
public final class SubstituteResults {
  private static final Map<Class<?>, Supplier<@Nullable Object>> NOTHING = new HashMap<>();
  private static final Map<Class<?>, Function<BigDecimal, Object>> NUMBERS = new HashMap<>();

  static {
    nothing(() -> null, void.class, Void.class);
    nothing(Optional::empty, Optional.class);
    nothing(OptionalInt::empty, OptionalInt.class);
    nothing(OptionalLong::empty, OptionalLong.class);
    nothing(OptionalDouble::empty, OptionalDouble.class);
    // Mutable, because the caller was written for whatever the method used to return.
    nothing(ArrayList::new, Iterable.class, Collection.class, List.class, ArrayList.class);
    nothing(LinkedHashSet::new, Set.class, HashSet.class, LinkedHashSet.class);
    nothing(TreeSet::new, SortedSet.class, java.util.NavigableSet.class, TreeSet.class);
    nothing(LinkedHashMap::new, Map.class, HashMap.class, LinkedHashMap.class);
    nothing(TreeMap::new, java.util.SortedMap.class, java.util.NavigableMap.class, TreeMap.class);
    nothing(ArrayDeque::new, Queue.class, Deque.class, ArrayDeque.class);
    nothing(Stream::empty, Stream.class);
    nothing(
        () -> CompletableFuture.completedFuture(null),
        Future.class,
        CompletionStage.class,
        CompletableFuture.class);

    NUMBERS.put(Byte.class, BigDecimal::byteValueExact);
    NUMBERS.put(Short.class, BigDecimal::shortValueExact);
    NUMBERS.put(Integer.class, BigDecimal::intValueExact);
    NUMBERS.put(Long.class, BigDecimal::longValueExact);
    NUMBERS.put(Float.class, BigDecimal::floatValue);
    NUMBERS.put(Double.class, BigDecimal::doubleValue);
    NUMBERS.put(BigInteger.class, BigDecimal::toBigIntegerExact);
    NUMBERS.put(BigDecimal.class, number -> number);
  }

  private SubstituteResults() {}

  private static void nothing(Supplier<@Nullable Object> value, Class<?>... types) {
    for (Class<?> type : types) {
      NOTHING.put(type, value);
    }
  }

  /** What plainly means "nothing" for the type, for {@code on-busy: skip}. */
  static @Nullable Object nothing(Class<?> type) {
    if (ReactorPublishers.offers(type)) {
      return ReactorPublishers.of(type).justOrEmpty(null);
    }
    checkHasNothing(type);
    return type.isArray()
        ? java.lang.reflect.Array.newInstance(type.getComponentType(), 0)
        : Objects.requireNonNull(NOTHING.get(type)).get();
  }

  static void checkHasNothing(Class<?> type) {
    if (!type.isArray() && !NOTHING.containsKey(type) && !ReactorPublishers.offers(type)) {
      throw new IllegalArgumentException(
          "skip has no empty value of type " + type.getName() + "; use {return: <expression>}");
    }
  }

  /** Whether {@link #fit} drops or wraps whatever value it is given for this type. */
  public static boolean takesAnything(Class<?> type) {
    return boxed(type) == Void.class
        || type == Optional.class
        || ReactorPublishers.offers(type)
        || type.isAssignableFrom(CompletableFuture.class);
  }

  /** Whether {@link #fit} may take a value of which only the declared class is known. */
  public static boolean mayFit(Class<?> given, Class<?> type) {
    return takesAnything(type)
        || boxed(type).isAssignableFrom(given)
        || given.isAssignableFrom(boxed(type))
        || (Number.class.isAssignableFrom(given) && NUMBERS.containsKey(boxed(type)));
  }

  private static Class<?> boxed(Class<?> type) {
    return MethodType.methodType(type).wrap().returnType();
  }

  /**
   * The value as the type, for {@code on-busy: {return: ...}}; IllegalArgumentException if it is
   * not.
   */
  public static @Nullable Object fit(@Nullable Object value, Class<?> type) {
    Class<?> boxed = boxed(type);
    if (boxed == Void.class) {
      return null;
    }
    if (boxed.isInstance(value)) {
      return value;
    }
    if (type == Optional.class) {
      return Optional.ofNullable(value);
    }
    if (ReactorPublishers.offers(type)) {
      return ReactorPublishers.of(type).justOrEmpty(value);
    }
    if (type != Object.class && type.isAssignableFrom(CompletableFuture.class)) {
      return CompletableFuture.completedFuture(value);
    }
    if (value == null && !type.isPrimitive()) {
      return null;
    }
    String misfit = "the value " + value + " is not of type " + type.getName();
    Function<BigDecimal, Object> exactly = NUMBERS.get(boxed);
    if (value instanceof Number && exactly != null) {
      try {
        return exactly.apply(new BigDecimal(value.toString()));
      } catch (ArithmeticException inexact) {
        throw new IllegalArgumentException(misfit, inexact);
      }
    }
    throw new IllegalArgumentException(misfit);
  }
}
