package dev.lockweave.invocation;

import dev.lockweave.async.KotlinResults;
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
  private static final Map<Class<?>, Supplier<@Nullable Object>> EMPTY_VALUES = new HashMap<>();
  private static final Map<Class<?>, Function<BigDecimal, Object>> NUMBER_CONVERTERS =
      new HashMap<>();

  static {
    registerEmpty(() -> null, void.class, Void.class);
    registerEmpty(Optional::empty, Optional.class);
    registerEmpty(OptionalInt::empty, OptionalInt.class);
    registerEmpty(OptionalLong::empty, OptionalLong.class);
    registerEmpty(OptionalDouble::empty, OptionalDouble.class);
    // Mutable, because the caller was written for whatever the method used to return.
    registerEmpty(ArrayList::new, Iterable.class, Collection.class, List.class, ArrayList.class);
    registerEmpty(LinkedHashSet::new, Set.class, HashSet.class, LinkedHashSet.class);
    registerEmpty(TreeSet::new, SortedSet.class, java.util.NavigableSet.class, TreeSet.class);
    registerEmpty(LinkedHashMap::new, Map.class, HashMap.class, LinkedHashMap.class);
    registerEmpty(
        TreeMap::new, java.util.SortedMap.class, java.util.NavigableMap.class, TreeMap.class);
    registerEmpty(ArrayDeque::new, Queue.class, Deque.class, ArrayDeque.class);
    registerEmpty(Stream::empty, Stream.class);
    registerEmpty(
        () -> CompletableFuture.completedFuture(null),
        Future.class,
        CompletionStage.class,
        CompletableFuture.class);

    NUMBER_CONVERTERS.put(Byte.class, BigDecimal::byteValueExact);
    NUMBER_CONVERTERS.put(Short.class, BigDecimal::shortValueExact);
    NUMBER_CONVERTERS.put(Integer.class, BigDecimal::intValueExact);
    NUMBER_CONVERTERS.put(Long.class, BigDecimal::longValueExact);
    NUMBER_CONVERTERS.put(Float.class, BigDecimal::floatValue);
    NUMBER_CONVERTERS.put(Double.class, BigDecimal::doubleValue);
    NUMBER_CONVERTERS.put(BigInteger.class, BigDecimal::toBigIntegerExact);
    NUMBER_CONVERTERS.put(BigDecimal.class, number -> number);
  }

  private SubstituteResults() {}

  private static void registerEmpty(Supplier<@Nullable Object> value, Class<?>... types) {
    for (Class<?> type : types) {
      EMPTY_VALUES.put(type, value);
    }
  }

  /** What plainly means "nothing" for the type, for {@code on-busy: skip}. */
  static @Nullable Object emptyValue(Class<?> type) {
    if (KotlinResults.isUnit(type)) {
      return KotlinResults.unit(type);
    }
    if (ReactorPublishers.isMonoOrFlux(type)) {
      return ReactorPublishers.of(type).justOrEmpty(null);
    }
    requireEmptyValue(type);
    return type.isArray()
        ? java.lang.reflect.Array.newInstance(type.getComponentType(), 0)
        : Objects.requireNonNull(EMPTY_VALUES.get(type)).get();
  }

  static void requireEmptyValue(Class<?> type) {
    if (!type.isArray()
        && !KotlinResults.isUnit(type)
        && !EMPTY_VALUES.containsKey(type)
        && !ReactorPublishers.isMonoOrFlux(type)) {
      throw new IllegalArgumentException(
          "skip has no empty value of type " + type.getName() + "; use {return: <expression>}");
    }
  }

  /** Whether {@link #convert} drops or wraps whatever value it is given for this type. */
  public static boolean takesAnything(Class<?> type) {
    return boxed(type) == Void.class
        || KotlinResults.isUnit(type)
        || type == Optional.class
        || ReactorPublishers.isMonoOrFlux(type)
        || type.isAssignableFrom(CompletableFuture.class);
  }

  /** Whether {@link #convert} may take a value of which only the declared class is known. */
  public static boolean mayConvert(Class<?> given, Class<?> type) {
    return takesAnything(type)
        || boxed(type).isAssignableFrom(given)
        || given.isAssignableFrom(boxed(type))
        || (Number.class.isAssignableFrom(given) && NUMBER_CONVERTERS.containsKey(boxed(type)));
  }

  private static Class<?> boxed(Class<?> type) {
    return MethodType.methodType(type).wrap().returnType();
  }

  /**
   * The value as the type, for {@code on-busy: {return: ...}}; IllegalArgumentException if it is
   * not.
   */
  public static @Nullable Object convert(@Nullable Object value, Class<?> type) {
    Class<?> boxed = boxed(type);
    if (boxed == Void.class || KotlinResults.isUnit(type)) {
      return emptyValue(type);
    }
    if (boxed.isInstance(value)) {
      return value;
    }
    if (type == Optional.class) {
      return Optional.ofNullable(value);
    }
    if (ReactorPublishers.isMonoOrFlux(type)) {
      return ReactorPublishers.of(type).justOrEmpty(value);
    }
    if (type != Object.class && type.isAssignableFrom(CompletableFuture.class)) {
      return CompletableFuture.completedFuture(value);
    }
    if (value == null && !type.isPrimitive()) {
      return null;
    }
    String wrongType = "the value " + value + " is not of type " + type.getName();
    Function<BigDecimal, Object> exactly = NUMBER_CONVERTERS.get(boxed);
    if (value instanceof Number && exactly != null) {
      try {
        return exactly.apply(new BigDecimal(value.toString()));
      } catch (ArithmeticException inexact) {
        throw new IllegalArgumentException(wrongType, inexact);
      }
    }
    throw new IllegalArgumentException(wrongType);
  }
}
