package dev.lockweave.key;

import dev.lockweave.host.GeneratedProxies;
import dev.lockweave.host.ReflectiveAccess;
import dev.lockweave.host.Supertypes;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a digest takes from the objects of one class. It reads fields, as getters may load data. */
public final class DigestStrategy {
  public enum Kind {
    /** A request, a stream or other machinery, which says nothing about what was asked for. */
    SKIPPED,
    /** A value whose fields are of no use, as the JDK's are: they differ between releases. */
    PRINTED,
    FIELDS,
    ENTITY_PROXY,
    HIBERNATE_COLLECTION,
    ECLIPSELINK_COLLECTION,
    UPLOAD
  }

  private static final Map<String, Kind> BY_SUPERTYPE = new LinkedHashMap<>();

  static {
    know(Kind.ENTITY_PROXY, "org.hibernate.proxy.", "HibernateProxy");
    know(
        Kind.HIBERNATE_COLLECTION,
        "org.hibernate.collection.",
        "PersistentCollection spi.PersistentCollection");
    know(Kind.ECLIPSELINK_COLLECTION, "org.eclipse.persistence.indirection.", "IndirectContainer");
    know(Kind.UPLOAD, "org.springframework.web.multipart.", "MultipartFile");
    know(Kind.SKIPPED, "java.lang.", "AutoCloseable Thread ClassLoader ref.Reference");
    know(Kind.SKIPPED, "java.util.", "Iterator Enumeration Random logging.Logger");
    know(
        Kind.SKIPPED,
        "java.util.concurrent.",
        "Future CompletionStage Executor Flow$Publisher locks.Lock");
    know(Kind.SKIPPED, "org.", "reactivestreams.Publisher slf4j.Logger");
    know(
        Kind.SKIPPED,
        "",
        "com.sun.net.httpserver.HttpExchange io.grpc.stub.StreamObserver"
            + " kotlin.coroutines.Continuation");
    know(
        Kind.SKIPPED,
        "org.springframework.",
        "aop.SpringProxy core.io.InputStreamSource http.HttpMessage ui.Model ui.ModelMap"
            + " validation.Errors web.context.request.RequestAttributes"
            + " web.server.ServerWebExchange web.server.WebSession"
            + " web.reactive.function.server.ServerRequest web.servlet.function.ServerRequest");
    for (String edition : Arrays.asList("javax.", "jakarta.")) {
      know(
          Kind.SKIPPED,
          edition + "servlet.",
          "ServletRequest ServletResponse ServletContext AsyncContext http.HttpSession http.Part");
      know(
          Kind.SKIPPED,
          edition + "ws.rs.",
          "container.AsyncResponse core.HttpHeaders core.Request core.SecurityContext"
              + " core.UriInfo");
    }
  }

  private static final ClassValue<DigestStrategy> OF_CLASS =
      new ClassValue<DigestStrategy>() {
        @Override
        protected DigestStrategy computeValue(Class<?> type) {
          return new DigestStrategy(type);
        }
      };

  final Kind kind;
  final String name;
  final List<Field> fields = new ArrayList<>();

  private DigestStrategy(Class<?> type) {
    kind = kindOf(type);
    Class<?> written = type;
    while (isGenerated(written)) {
      written = written.getSuperclass();
    }
    name = written.getName();
    boolean container = Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type);
    for (Class<?> each = written;
        kind == Kind.FIELDS && !container && each != null && !JavaTypes.isJdk(each);
        each = each.getSuperclass()) {
      Arrays.stream(each.getDeclaredFields())
          .filter(DigestStrategy::isContent)
          .sorted(Comparator.comparing(Field::getName))
          .forEach(field -> fields.add(ReflectiveAccess.to(field)));
    }
  }

  public static DigestStrategy of(Class<?> type) {
    return OF_CLASS.get(type);
  }

  /** The few values that stand for an object that must not, or need not, be walked; else null. */
  @Nullable List<@Nullable Object> standIn(Object value) {
    switch (kind) {
      case ENTITY_PROXY:
        Object lazy = Objects.requireNonNull(Members.get(value, "hibernateLazyInitializer"));
        return Arrays.asList(Members.get(lazy, "entityName"), Members.get(lazy, "id"));
      case HIBERNATE_COLLECTION:
        return Boolean.TRUE.equals(Members.get(value, "wasInitialized"))
            ? null
            : Arrays.asList(Members.get(value, "role"), Members.get(value, "key"));
      case ECLIPSELINK_COLLECTION:
        return Boolean.TRUE.equals(Members.get(value, "instantiated")) ? null : new ArrayList<>();
      case UPLOAD:
        return Arrays.asList(Members.get(value, "originalFilename"), Members.get(value, "size"));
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

  public static Kind kindOf(Class<?> type) {
    Set<String> supertypes =
        Supertypes.of(type).stream().map(Class::getName).collect(Collectors.toSet());
    for (Map.Entry<String, Kind> known : BY_SUPERTYPE.entrySet()) {
      if (supertypes.contains(known.getKey())) {
        return known.getValue();
      }
    }
    if (type.isSynthetic() || Proxy.isProxyClass(type)) {
      return Kind.SKIPPED;
    }
    return JavaTypes.isJdk(type) || isAllTransient(type) ? Kind.PRINTED : Kind.FIELDS;
  }

  /** Such a class, like Guava's multimaps, serialises itself, and its fields would say nothing. */
  private static boolean isAllTransient(Class<?> type) {
    List<Field> fields =
        Members.fields(type).filter(field -> !Members.isStatic(field)).collect(Collectors.toList());
    return !isGenerated(type)
        && !fields.isEmpty()
        && fields.stream().allMatch(field -> Modifier.isTransient(field.getModifiers()));
  }

  /** A proxy class has a different name on each node, and its own fields are not content. */
  private static boolean isGenerated(Class<?> type) {
    return !type.isArray() && GeneratedProxies.hasGeneratedName(type.getName());
  }

  /** Leaves out what enhancers add, and the values that Protocol Buffers caches. */
  private static boolean isContent(Field field) {
    return (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0
        && !field.isSynthetic()
        && !field.getName().matches("(\\$\\$_hibernate_|_persistence_|memoized).*");
  }

  private static void know(Kind kind, String prefix, String names) {
    for (String name : names.split(" ", -1)) {
      BY_SUPERTYPE.put(prefix + name, kind);
    }
  }
}
