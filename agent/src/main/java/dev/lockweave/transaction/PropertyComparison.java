package dev.lockweave.transaction;

import dev.lockweave.host.GeneratedProxies;
import dev.lockweave.host.ReflectiveAccess;
import dev.lockweave.host.ReflectiveCalls;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectOutputStream;
import java.io.Reader;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.SQLException;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Collection;
import java.util.Date;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedList;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Compares two values of an entity's property. The application's own classes often have no {@code
 * equals}, as with a JSON column, so they are compared field by field.
 */
final class PropertyComparison {
  private static final int MAX_DEPTH = 100;

  private final boolean againstColumn;

  /** The pairs whose comparison has begun and not ended, so that a cycle is followed only once. */
  private final IdentityHashMap<Object, Object> inProgress = new IdentityHashMap<>(4);

  private PropertyComparison(boolean againstColumn) {
    this.againstColumn = againstColumn;
  }

  /** It reads no LOB, which the application may have made from a stream that can be read once. */
  static boolean isExactlySame(@Nullable Object one, @Nullable Object other) {
    return new PropertyComparison(false).same(one, other);
  }

  /** Compares LOBs by their contents, and allows for a column that has rounded the value. */
  static boolean isSameAsColumn(@Nullable Object loaded, @Nullable Object stored) {
    return new PropertyComparison(true).same(loaded, stored);
  }

  static boolean isLob(@Nullable Object value) {
    return value instanceof Blob || value instanceof Clob;
  }

  @SuppressWarnings("ReferenceEquality")
  private boolean same(@Nullable Object one, @Nullable Object other) {
    if (one == other || one == null || other == null) {
      return one == other;
    }
    if (isLob(one)) {
      return againstColumn && haveSameContents(one, other);
    }
    if (isLazy(one) || isLazy(other)) {
      return false;
    }
    if (Objects.deepEquals(one, other) || (againstColumn && differByRounding(one, other))) {
      return true;
    }
    if (inProgress.containsKey(one) || inProgress.size() > MAX_DEPTH) {
      return inProgress.get(one) == other;
    }
    inProgress.put(one, other);
    boolean same = sameParts(one, other);
    inProgress.remove(one);
    return same;
  }

  /** A look inside a proxy or a persistent collection would load it. */
  private static boolean isLazy(Object value) {
    String type = value.getClass().getName();
    return type.startsWith("org.hibernate.")
        || type.startsWith("org.eclipse.persistence.")
        || GeneratedProxies.hasGeneratedName(type);
  }

  private boolean sameParts(Object one, Object other) {
    if (one instanceof Map && other instanceof Map) {
      return sameInAnyOrder(
          ((Map<?, ?>) one).entrySet(), ((Map<?, ?>) other).entrySet(), this::same);
    }
    if (one instanceof Map.Entry && other instanceof Map.Entry) {
      Map.Entry<?, ?> entry = (Map.Entry<?, ?>) one;
      Map.Entry<?, ?> otherEntry = (Map.Entry<?, ?>) other;
      return same(entry.getKey(), otherEntry.getKey())
          && same(entry.getValue(), otherEntry.getValue());
    }
    if (one instanceof Set && other instanceof Set) {
      return sameInAnyOrder((Set<?>) one, (Set<?>) other, this::same);
    }
    if (one instanceof Collection && other instanceof Collection) {
      return sameInOrder((Collection<?>) one, (Collection<?>) other, this::same);
    }
    if (one instanceof Object[] && other instanceof Object[]) {
      return sameInOrder(
          Arrays.asList((Object[]) one), Arrays.asList((Object[]) other), this::same);
    }
    if (one.getClass() != other.getClass()) {
      return false;
    }
    return isOpaque(one.getClass()) ? serializeAlike(one, other) : sameFields(one, other);
  }

  static <T> boolean sameInOrder(
      Collection<? extends T> one, Collection<? extends T> other, BiPredicate<T, T> same) {
    Iterator<? extends T> others = other.iterator();
    return one.size() == other.size()
        && one.stream().allMatch(each -> same.test(each, others.next()));
  }

  /** The two usually have the same order, and then each element is compared once. */
  @SuppressWarnings("JdkObsolete") // An ArrayDeque takes no null.
  static <T> boolean sameInAnyOrder(
      Collection<? extends T> one, Collection<? extends T> other, BiPredicate<T, T> same) {
    if (one.size() != other.size()) {
      return false;
    }
    Deque<T> unmatched = new LinkedList<>(other);
    for (T element : one) {
      int untried = unmatched.size();
      while (untried > 0 && !same.test(element, unmatched.getFirst())) {
        unmatched.addLast(unmatched.removeFirst());
        untried--;
      }
      if (untried == 0) {
        return false;
      }
      unmatched.removeFirst();
    }
    return true;
  }

  /** A class of the JDK with no {@code equals} and no open fields, such as {@code Pattern}. */
  private static boolean isOpaque(Class<?> type) {
    return type.getName().startsWith("java")
        && Serializable.class.isAssignableFrom(type)
        && ReflectiveCalls.method(type, "equals", Object.class).getDeclaringClass() == Object.class;
  }

  private static boolean serializeAlike(Object one, Object other) {
    try {
      return Arrays.equals(serialize(one), serialize(other));
    } catch (IOException | RuntimeException notSerializable) {
      return false;
    }
  }

  private static byte[] serialize(Object value) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    }
    return bytes.toByteArray();
  }

  private boolean sameFields(Object one, Object other) {
    Class<?> type = one.getClass();
    try {
      for (; !type.isArray() && !type.getName().startsWith("java"); type = type.getSuperclass()) {
        for (Field field : type.getDeclaredFields()) {
          if (isState(field) && !same(ReflectiveAccess.to(field).get(one), field.get(other))) {
            return false;
          }
        }
      }
    } catch (IllegalAccessException | RuntimeException | LinkageError closedToReflection) {
      return false;
    }
    // Any other class of the JDK has state of its own, which its equals has found different.
    return type == Object.class || type.getName().equals("java.lang.Record");
  }

  /** The ORMs add fields of their own to the classes that they enhance. */
  private static boolean isState(Field field) {
    return (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0
        && !field.getName().startsWith("$$_hibernate")
        && !field.getName().startsWith("_persistence");
  }

  /** A LOB that can no longer be read cannot be written back either, so it counts as the same. */
  private static boolean haveSameContents(Object lob, Object other) {
    try {
      if (lob instanceof Blob && other instanceof Blob) {
        InputStream bytes = new BufferedInputStream(((Blob) lob).getBinaryStream());
        InputStream otherBytes = new BufferedInputStream(((Blob) other).getBinaryStream());
        return sameToTheEnd(bytes::read, otherBytes::read);
      }
      Reader text = new BufferedReader(((Clob) lob).getCharacterStream());
      Reader otherText = new BufferedReader(((Clob) other).getCharacterStream());
      return sameToTheEnd(text::read, otherText::read);
    } catch (SQLException | IOException | RuntimeException unreadable) {
      return true;
    }
  }

  private static boolean sameToTheEnd(LobContents one, LobContents other) throws IOException {
    int next;
    do {
      next = one.read();
      if (next != other.read()) {
        return false;
      }
    } while (next >= 0);
    return true;
  }

  private interface LobContents {
    int read() throws IOException;
  }

  /** A column may be less precise than the value that the session itself once wrote to it. */
  @SuppressWarnings("JavaUtilDate") // It is the application's type.
  private static boolean differByRounding(Object written, Object stored) {
    if (written instanceof BigDecimal && stored instanceof BigDecimal) {
      BigDecimal column = (BigDecimal) stored;
      return ((BigDecimal) written).setScale(column.scale(), RoundingMode.HALF_UP).compareTo(column)
          == 0;
    }
    if (written instanceof Date && stored instanceof Date) {
      return Math.abs(((Date) written).getTime() - ((Date) stored).getTime()) < 1000;
    }
    if (written instanceof Calendar && stored instanceof Calendar) {
      return differByRounding(((Calendar) written).getTime(), ((Calendar) stored).getTime());
    }
    return written instanceof Temporal
        && written.getClass() == stored.getClass()
        && ((Temporal) written).isSupported(ChronoUnit.SECONDS)
        && ChronoUnit.SECONDS.between((Temporal) written, (Temporal) stored) == 0;
  }
}
