package dev.lockweave.instrument;

import dev.lockweave.host.ReflectiveAccess;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Wraps the objects of one method reference in a generated class whose method is woven. Calls
 * through the interface are then locked, while direct calls of the referenced method are not.
 */
final class MethodReferenceWrapper {
  /** By the class that the JVM generated for the reference, and also by the wrapper's class. */
  private static final ClassValue<AtomicReference<@Nullable MethodReferenceWrapper>> BY_CLASS =
      new ClassValue<AtomicReference<@Nullable MethodReferenceWrapper>>() {
        @Override
        protected AtomicReference<@Nullable MethodReferenceWrapper> computeValue(Class<?> type) {
          return new AtomicReference<>();
        }
      };

  /** The class in which the reference is written. */
  final Class<?> owner;

  /** The reference's id among the owner's methods. */
  final String referenceId;

  private final Constructor<?> constructor;

  /** The wrapper's field that has the reference. */
  private final Field referenceField;

  /** The reference's fields. A bound reference has one, with the object that it calls. */
  private final Field[] capturedFields;

  /** A reference that captures nothing is always the same object, and so is its wrapper. */
  private final @Nullable Object constant;

  private MethodReferenceWrapper(
      Object reference, Class<?> owner, String referenceId, String typedDescriptor)
      throws ReflectiveOperationException {
    this.owner = owner;
    this.referenceId = referenceId;
    Class<?> wrapper = WrapperClassGenerator.define(reference.getClass(), owner, typedDescriptor);
    this.constructor = ReflectiveAccess.to(wrapper.getDeclaredConstructor(Object.class));
    this.referenceField =
        ReflectiveAccess.to(wrapper.getDeclaredField(WrapperClassGenerator.FIELD));
    this.capturedFields =
        capturedFields(reference.getClass()).map(ReflectiveAccess::to).toArray(Field[]::new);
    this.constant = capturedFields.length == 0 ? constructor.newInstance(reference) : null;
  }

  static Object wrap(Object reference, Class<?> owner, String referenceId, String typedDescriptor)
      throws ReflectiveOperationException {
    AtomicReference<@Nullable MethodReferenceWrapper> slot = BY_CLASS.get(reference.getClass());
    if (slot.get() == null) {
      MethodReferenceWrapper created =
          new MethodReferenceWrapper(reference, owner, referenceId, typedDescriptor);
      BY_CLASS.get(created.constructor.getDeclaringClass()).set(created);
      slot.compareAndSet(null, created);
    }
    MethodReferenceWrapper wrapper = Objects.requireNonNull(slot.get());
    // A class that was woven before its definition, and then again, wraps twice.
    if (wrapper.constructor.getDeclaringClass().isInstance(reference)) {
      return reference;
    }
    return wrapper.constant != null ? wrapper.constant : wrapper.constructor.newInstance(reference);
  }

  /**
   * Whether the object that a wrapped, bound reference calls is sure to run a woven method. That is
   * not so for a class of the JDK, or for one that a library other than the JDK's {@code Proxy} has
   * generated for an interface.
   */
  static boolean isTargetWoven(Object wrapped) {
    MethodReferenceWrapper wrapper = Objects.requireNonNull(BY_CLASS.get(wrapped.getClass()).get());
    Field target = wrapper.capturedFields[0];
    Class<?> type;
    try {
      type = target.get(wrapper.referenceField.get(wrapped)).getClass();
    } catch (IllegalAccessException e) {
      throw new LinkageError("The field was made accessible.", e);
    }
    Class<?> real = ProxyClasses.isProxyClass(type) ? type : LoadedClasses.withoutProxies(type);
    return target.getType().isAssignableFrom(real)
        && !Modifier.isAbstract(real.getModifiers())
        && !LoadedClasses.isJdkOrAgentClass(real.getClassLoader(), real.getName());
  }

  /** Null unless this is a wrapper's class, or a class whose objects get wrapped. */
  static @Nullable MethodReferenceWrapper of(Class<?> type) {
    return isLambdaClass(type) ? BY_CLASS.get(type).get() : null;
  }

  static boolean isLambdaClass(Class<?> type) {
    return !type.isArray() && type.getName().contains("$$Lambda");
  }

  /** The type names of the values that the objects of a lambda's class capture, sorted. */
  static List<String> capturedTypes(Class<?> lambdaClass) {
    return capturedFields(lambdaClass)
        .map(field -> field.getType().getTypeName())
        .sorted()
        .collect(Collectors.toList());
  }

  private static Stream<Field> capturedFields(Class<?> lambdaClass) {
    return Arrays.stream(lambdaClass.getDeclaredFields())
        .filter(field -> !Modifier.isStatic(field.getModifiers()));
  }
}
