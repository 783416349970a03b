package dev.lockweave.async;

import dev.lockweave.bytecode.RootPackages;
import dev.lockweave.host.ReflectiveAccess;
import dev.lockweave.host.Supertypes;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Copies values that are only data, so that a second thread can use them while the first goes on.
 * Those are text, numbers and the like, and the JDK's collections and the application's beans of
 * such values.
 */
final class PlainValues {
  private static final int MAX_VALUES = 1000;
  private static final int MAX_DEPTH = 8;

  private static final Pattern IMMUTABLE =
      Pattern.compile(
          "java\\.(lang\\.(String|Boolean|Character|Byte|Short|Integer|Long|Float|Double|Enum)"
              + "|math\\.Big\\w+|time\\.\\w+|util\\.(UUID|Locale|Currency))");

  /** Spring hands these to other threads itself. */
  private static final Pattern SHARED_BY_SPRING =
      Pattern.compile(
          "org\\.springframework\\.(security\\.core\\.context\\..*|context\\.i18n\\.LocaleContext"
              + "|web\\.context\\.request\\.RequestAttributes)");

  private static final Pattern MUTABLE_CONTAINER =
      Pattern.compile(
          "java\\.util\\.((Linked)?Hash(Map|Set)|Array(List|Deque)|LinkedList|concurrent\\.ConcurrentHashMap)");
  private static final Pattern FIXED_CONTAINER =
      Pattern.compile(
          "java\\.util\\.(ImmutableCollections\\$|Collections\\$(Empty|Singleton)|Arrays\\$).*");

  private enum Treatment {
    SHARE,
    COPY_ELEMENTS,
    CHECK_ELEMENTS,
    COPY_FIELDS,
    LEAVE
  }

  private static final ClassValue<Treatment> TREATMENT =
      new ClassValue<Treatment>() {
        @Override
        protected Treatment computeValue(Class<?> type) {
          return treatmentOf(type);
        }
      };

  private final String applicationPackage;
  private int count;
  private boolean hasContent;

  /** The classes in the root package of {@code owner} count as the application's. */
  PlainValues(Class<?> owner) {
    this.applicationPackage = RootPackages.of(owner.getName());
  }

  /** Null if the value is more than data, or is only empty containers. */
  @Nullable Object copyOf(Object value) {
    count = 0;
    hasContent = false;
    try {
      Object copy = copy(value, 0);
      return hasContent ? copy : null;
    } catch (ReflectiveOperationException | RuntimeException | LinkageError notPlain) {
      return null;
    }
  }

  private static Treatment treatmentOf(Class<?> type) {
    if (Supertypes.of(type).stream()
        .map(Class::getName)
        .anyMatch(
            name ->
                IMMUTABLE.matcher(name).matches() || SHARED_BY_SPRING.matcher(name).matches())) {
      return Treatment.SHARE;
    } else if (MUTABLE_CONTAINER.matcher(type.getName()).matches()) {
      return Treatment.COPY_ELEMENTS;
    } else if (FIXED_CONTAINER.matcher(type.getName()).matches()) {
      return Treatment.CHECK_ELEMENTS;
    }
    return type.isArray()
            || type.isSynthetic()
            || type.getClassLoader() == null
            || type.getClassLoader() == PlainValues.class.getClassLoader()
        ? Treatment.LEAVE
        : Treatment.COPY_FIELDS;
  }

  @SuppressWarnings("JavaUtilDate") // The application's beans have them.
  private @Nullable Object copy(@Nullable Object value, int depth)
      throws ReflectiveOperationException {
    if (value == null) {
      return null;
    } else if (++count > MAX_VALUES || depth > MAX_DEPTH) {
      throw NotPlainException.INSTANCE;
    } else if (value instanceof Date) {
      return ((Date) value).clone();
    }
    switch (TREATMENT.get(value.getClass())) {
      case SHARE:
        hasContent = true;
        return value;
      case COPY_ELEMENTS:
        return copyElements(value, value.getClass().getConstructor().newInstance(), depth + 1);
      case CHECK_ELEMENTS:
        copyElements(value, null, depth + 1);
        return value;
      case COPY_FIELDS:
        return copyBean(value, depth + 1);
      default:
        throw NotPlainException.INSTANCE;
    }
  }

  @SuppressWarnings({"unchecked", "NullAway"}) // The copy takes whatever the original holds.
  private @Nullable Object copyElements(Object original, @Nullable Object copy, int depth)
      throws ReflectiveOperationException {
    if (original instanceof Map) {
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) original).entrySet()) {
        // A copy of a key might not be equal to it.
        copy(entry.getKey(), depth);
        Object value = copy(entry.getValue(), depth);
        if (copy != null) {
          ((Map<Object, Object>) copy).put(entry.getKey(), value);
        }
      }
    } else {
      for (Object each : (Collection<?>) original) {
        Object element = copy(each, depth);
        if (copy != null) {
          ((Collection<Object>) copy).add(element);
        }
      }
    }
    return copy;
  }

  /**
   * A bean whose fields are all final is shared. Any other needs a constructor without arguments.
   */
  private Object copyBean(Object bean, int depth) throws ReflectiveOperationException {
    List<Field> fields = fieldsOf(bean.getClass());
    List<@Nullable Object> values = new ArrayList<>();
    for (Field field : fields) {
      values.add(copy(ReflectiveAccess.to(field).get(bean), depth));
    }
    if (fields.stream().allMatch(field -> Modifier.isFinal(field.getModifiers()))) {
      return bean;
    }
    Object copy = ReflectiveAccess.to(bean.getClass().getDeclaredConstructor()).newInstance();
    for (int i = 0; i < fields.size(); i++) {
      fields.get(i).set(copy, values.get(i));
    }
    return copy;
  }

  private List<Field> fieldsOf(Class<?> beanClass) {
    if (!RootPackages.of(beanClass.getName()).equals(applicationPackage)) {
      throw NotPlainException.INSTANCE;
    }
    List<Field> fields = new ArrayList<>();
    for (Class<?> type = beanClass; type != null; type = type.getSuperclass()) {
      Arrays.stream(type.getDeclaredFields())
          .filter(field -> !Modifier.isStatic(field.getModifiers()))
          .forEach(fields::add);
    }
    if (fields.stream().anyMatch(field -> field.getDeclaringClass().getClassLoader() == null)) {
      throw NotPlainException.INSTANCE;
    }
    return fields;
  }

  /** Most of a thread's locals are not plain, so this is thrown often and has no stack trace. */
  private static final class NotPlainException extends RuntimeException {
    @SuppressWarnings("StaticAssignmentOfThrowable")
    static final NotPlainException INSTANCE = new NotPlainException();

    private static final long serialVersionUID = 1L;

    private NotPlainException() {
      super(null, null, false, false);
    }
  }
}
