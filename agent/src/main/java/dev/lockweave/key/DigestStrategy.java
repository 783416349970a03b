package dev.lockweave.key;

import dev.lockweave.host.GeneratedProxies;
import dev.lockweave.host.ReflectiveAccess;
import dev.lockweave.host.Supertypes;
import dev.lockweave.text.Sha256;
import dev.lockweave.transaction.ProxyChanges;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a digest takes from the objects of one class. It reads fields, as getters may load data. */
final class DigestStrategy {
  /** The JDK's types whose {@code toString()} shows their whole value. */
  private static final Pattern PRINTED_TYPES =
      Pattern.compile(
          "java\\.time\\..*|java\\.lang\\.(Number|Throwable|StackTraceElement|Runtime.Version|reflect\\..*)"
              + "|java\\.util\\.(Locale|Currency|BitSet|StringJoiner|Optional\\w+|regex\\.Pattern|logging\\.Level|concurrent\\.atomic\\..*)"
              + "|java\\.net\\.(UR[IL]|InetAddress|SocketAddress|HttpCookie)|java\\.io\\.File"
              + "|java\\.nio\\.(file\\.(Path|attribute\\.FileTime)|charset\\.Charset)"
              + "|java\\.math\\..*|java\\.security\\.(Principal|cert\\.Certificate)|java\\.sql\\.RowId"
              + "|java\\.awt\\.(Point|Dimension|Rectangle|Color)|javax\\.naming\\.Name|javax\\.management\\.ObjectName"
              + "|javax\\.xml\\.(datatype\\..*|namespace\\.QName)");

  /** The JDK's helpers that a bean may keep in a field, and that are not part of its value. */
  private static final Pattern HELPER_TYPES =
      Pattern.compile(
          "java\\.text\\..*|java\\.beans\\.\\w+ChangeSupport|java\\.lang\\.ThreadLocal|java\\.util\\.(Comparator"
              + "|concurrent\\.(Semaphore|CountDownLatch|CyclicBarrier|locks\\..*))");

  private static final ClassValue<DigestStrategy> OF_CLASS =
      new ClassValue<DigestStrategy>() {
        @Override
        protected DigestStrategy computeValue(Class<?> type) {
          return new DigestStrategy(type);
        }
      };

  final DigestKind kind;
  final String className;
  final List<Field> fields = new ArrayList<>();

  private DigestStrategy(Class<?> type) {
    // A generated subclass has a different name on each node, and its own fields are not content.
    Class<?> written = type;
    while (!written.isArray() && GeneratedProxies.hasGeneratedName(written.getName())) {
      written = written.getSuperclass();
    }
    kind = kindOf(type, written);
    className = written.getName();
    boolean isContainer = isA(type, Collection.class, Map.class);
    for (Class<?> each = written;
        kind == DigestKind.FIELDS && !JavaTypes.isJdk(each);
        each = each.getSuperclass()) {
      Arrays.stream(each.getDeclaredFields())
          .filter(field -> isContent(field) && !(isContainer && field.isSynthetic()))
          .sorted(Comparator.comparing(Field::getName))
          .forEach(field -> fields.add(ReflectiveAccess.to(field)));
    }
  }

  static DigestStrategy of(Class<?> type) {
    return OF_CLASS.get(type);
  }

  /** The values that stand for an object which is not walked itself; else null. */
  @Nullable List<@Nullable Object> standIn(Object value) {
    switch (kind) {
      case ENTITY_PROXY:
        Object lazy = Objects.requireNonNull(Members.get(value, "hibernateLazyInitializer"));
        // Loading it makes no other request of it, but changing it does.
        return Boolean.TRUE.equals(Members.get(lazy, "uninitialized")) || !mayBeChanged(lazy)
            ? Arrays.asList(Members.get(lazy, "entityName"), Members.get(lazy, "id"))
            : Collections.singletonList(Members.get(lazy, "implementation"));
      case HIBERNATE_COLLECTION:
        return Boolean.TRUE.equals(Members.get(value, "wasInitialized"))
            ? null
            : Arrays.asList(Members.get(value, "role"), Members.get(value, "key"));
      case ECLIPSELINK_COLLECTION:
        return Boolean.TRUE.equals(Members.get(value, "instantiated")) ? null : new ArrayList<>();
      case UPLOAD:
        return Arrays.asList(Members.get(value, "originalFilename"), uploadDigest(value));
      default:
        break;
    }
    if (value instanceof Map.Entry) {
      return Arrays.asList(
          ((Map.Entry<?, ?>) value).getKey(), ((Map.Entry<?, ?>) value).getValue());
    } else if (value instanceof AtomicReference) {
      return Collections.singletonList(((AtomicReference<?>) value).get());
    }
    return value instanceof Optional ? Collections.singletonList(JavaTypes.unwrap(value)) : null;
  }

  private static boolean mayBeChanged(Object lazyInitializer) {
    Object entity = Objects.requireNonNull(Members.get(lazyInitializer, "implementation"));
    return ProxyChanges.mayExist(lazyInitializer)
        || of(entity.getClass()).fields.stream().anyMatch(field -> isSetButUnmapped(field, entity));
  }

  /** Hibernate does not notice a change to a field with JPA's {@code @Transient}. */
  private static boolean isSetButUnmapped(Field field, Object entity) {
    if (Arrays.stream(field.getAnnotations())
        .noneMatch(each -> each.annotationType().getName().endsWith(".persistence.Transient"))) {
      return false;
    }
    Object unset = Array.get(Array.newInstance(field.getType(), 1), 0);
    return !Objects.equals(unset, Members.read(field, entity));
  }

  /** A {@code MultipartFile} opens a new stream each time, so the method can still read it. */
  private static byte[] uploadDigest(Object upload) {
    MessageDigest sha = Sha256.start();
    try (InputStream in =
        (InputStream) Objects.requireNonNull(Members.get(upload, "inputStream"))) {
      byte[] buffer = new byte[8192];
      for (int count; (count = in.read(buffer)) >= 0; ) {
        sha.update(buffer, 0, count);
      }
    } catch (IOException e) {
      throw new KeyException("an uploaded file cannot be read: " + e, e);
    }
    return sha.digest();
  }

  private static DigestKind kindOf(Class<?> type, Class<?> written) {
    DigestKind known = DigestKind.ofSupertypes(type);
    if (known != null) {
      return known;
    } else if (type.isArray() || isA(type, Collection.class, Map.class)) {
      // A subclass of ArrayList or HashMap adds content in its fields; other collections do not.
      Class<?> base = jdkSuperclass(type);
      boolean extended =
          base != type
              && !type.isArray()
              && base != Object.class
              && !Modifier.isAbstract(base.getModifiers());
      return extended ? DigestKind.FIELDS : DigestKind.ELEMENTS;
    } else if (type.isSynthetic()) {
      // A lambda is taken for a callback, unless it supplies values.
      return isA(type, Iterable.class, Supplier.class, Callable.class)
          ? DigestKind.UNREADABLE
          : DigestKind.IGNORED;
    } else if (Proxy.isProxyClass(type)
        || (written != type && type.getName().matches(".*(_ClientProxy|\\$\\$Owb\\w*Scope).*"))) {
      return DigestKind.UNREADABLE;
    } else if (JavaTypes.isJdk(type)) {
      return kindOfJdkClass(type);
    }
    return kindOfApplicationClass(written);
  }

  private static DigestKind kindOfJdkClass(Class<?> type) {
    if (type == Object.class || hasSupertype(type, HELPER_TYPES)) {
      return DigestKind.IGNORED;
    }
    return hasSupertype(type, PRINTED_TYPES) ? DigestKind.PRINTED : DigestKind.UNREADABLE;
  }

  private static DigestKind kindOfApplicationClass(Class<?> type) {
    List<Field> fields =
        Members.fields(type).filter(field -> !Members.isStatic(field)).collect(Collectors.toList());
    if (!fields.isEmpty() && fields.stream().allMatch(DigestStrategy::isTransient)) {
      // Such a class, like Guava's multimaps, serializes itself, and only its text shows its value.
      return DigestKind.PRINTED;
    }
    boolean transientContent =
        fields.stream().anyMatch(field -> isTransient(field) && !field.getType().isPrimitive())
            && Members.methods(type)
                .anyMatch(method -> method.getName().matches("writeObject|writeExternal"));
    return transientContent || inheritsJdkState(type) ? DigestKind.UNREADABLE : DigestKind.FIELDS;
  }

  /** Whether part of the value is in fields of the JDK's, which are not read. */
  private static boolean inheritsJdkState(Class<?> type) {
    return Supertypes.of(jdkSuperclass(type)).stream()
        .flatMap(each -> Arrays.stream(each.getDeclaredFields()))
        .anyMatch(field -> !Members.isStatic(field) && !isTransient(field));
  }

  private static Class<?> jdkSuperclass(Class<?> type) {
    return JavaTypes.isJdk(type) ? type : jdkSuperclass(type.getSuperclass());
  }

  private static boolean isA(Class<?> type, Class<?>... supertypes) {
    return Arrays.stream(supertypes).anyMatch(supertype -> supertype.isAssignableFrom(type));
  }

  private static boolean hasSupertype(Class<?> type, Pattern names) {
    return DigestKind.supertypeNames(type).stream().anyMatch(name -> names.matcher(name).matches());
  }

  private static boolean isTransient(Field field) {
    return Modifier.isTransient(field.getModifiers());
  }

  /**
   * Leaves out what enhancers add, and the values that Protocol Buffers caches. Of the synthetic
   * fields, those count that hold a captured variable or a Kotlin delegate.
   */
  private static boolean isContent(Field field) {
    return !Members.isStatic(field)
        && !isTransient(field)
        && (!field.isSynthetic()
            || field.getName().matches("val\\$.*|\\$\\p{Ll}.*|\\$\\$delegate_.*"))
        && !field.getName().matches("(\\$\\$_hibernate_|_persistence_|memoized).*");
  }
}
