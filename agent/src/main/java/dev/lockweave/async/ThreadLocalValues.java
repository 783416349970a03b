package dev.lockweave.async;

import dev.lockweave.host.Privileged;
import dev.lockweave.host.ReflectiveAccess;
import dev.lockweave.host.ReflectiveCalls;
import java.lang.ref.Reference;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a thread's locals say about its work, such as the tenant, the user and the log's MDC. Code
 * that the agent moves to another thread takes these along. Anything else stays behind, because a
 * connection or a buffer is in a thread local precisely so that no second thread uses it.
 */
public final class ThreadLocalValues {
  /** SLF4J's is copied through its API, since each logging library keeps it in another way. */
  private static final ClassValue<Optional<Class<?>>> MDC =
      new ClassValue<Optional<Class<?>>>() {
        @Override
        protected Optional<Class<?>> computeValue(Class<?> owner) {
          try {
            return Optional.of(Class.forName("org.slf4j.MDC", false, owner.getClassLoader()));
          } catch (ClassNotFoundException absent) {
            return Optional.empty();
          }
        }
      };

  // No API lists a thread's locals.
  private static final List<Field> MAPS =
      Arrays.asList(
          field("java.lang.Thread", "threadLocals"),
          field("java.lang.Thread", "inheritableThreadLocals"));
  private static final Field TABLE = field("java.lang.ThreadLocal$ThreadLocalMap", "table");
  private static final Field VALUE = field("java.lang.ThreadLocal$ThreadLocalMap$Entry", "value");

  private final Class<?> owner;
  private final IdentityHashMap<ThreadLocal<Object>, Object> values = new IdentityHashMap<>();
  private final Map<?, ?> mdc;

  private ThreadLocalValues(Class<?> owner) {
    this.owner = owner;
    PlainValues plain = new PlainValues(owner);
    localsOfCurrentThread()
        .forEach(
            (local, value) -> {
              // A flag says that its thread is inside something, such as a transaction.
              Object copy = value instanceof Boolean ? null : plain.copyOf(value);
              if (copy != null) {
                values.put(local, copy);
              }
            });
    this.mdc = readMdc();
  }

  /**
   * {@code owner} is the class of the locked method, which tells whose code the application's is.
   */
  public static ThreadLocalValues ofCurrentThread(Class<?> owner) {
    return Objects.requireNonNull(Privileged.call(() -> new ThreadLocalValues(owner)));
  }

  /** Gives the current thread these values, until the returned task is run. */
  public Runnable apply() {
    if (values.isEmpty() && mdc.isEmpty()) {
      return () -> {};
    }
    Map<?, ?> ownMdc = readMdc();
    IdentityHashMap<ThreadLocal<Object>, Object> own = localsOfCurrentThread();
    List<ThreadLocal<Object>> replaced = new ArrayList<>();
    PlainValues plain = new PlainValues(owner);
    values.forEach(
        (local, value) -> {
          // A publisher may have several subscribers at once, so each gets a copy of its own.
          Object copy = Privileged.call(() -> plain.copyOf(value));
          if (copy != null) {
            local.set(copy);
            replaced.add(local);
          }
        });
    writeMdc(mdc);
    return () -> {
      for (ThreadLocal<Object> local : replaced) {
        if (own.containsKey(local)) {
          local.set(own.get(local));
        } else {
          local.remove();
        }
      }
      writeMdc(ownMdc);
    };
  }

  private Map<?, ?> readMdc() {
    Object copy =
        MDC.get(owner)
            .map(
                api ->
                    ReflectiveCalls.call(ReflectiveCalls.method(api, "getCopyOfContextMap"), null))
            .orElse(null);
    return copy == null ? Collections.emptyMap() : (Map<?, ?>) copy;
  }

  private void writeMdc(Map<?, ?> entries) {
    Optional<Class<?>> api = MDC.get(owner);
    if (api.isPresent()) {
      Method setter = ReflectiveCalls.method(api.get(), "setContextMap", Map.class);
      ReflectiveCalls.call(setter, null, entries);
    }
  }

  /** Those whose value is not null. */
  @SuppressWarnings("unchecked") // A local is only ever given a copy of a value that it had.
  private static IdentityHashMap<ThreadLocal<Object>, Object> localsOfCurrentThread() {
    IdentityHashMap<ThreadLocal<Object>, Object> locals = new IdentityHashMap<>();
    for (Field field : MAPS) {
      Object map = read(field, Thread.currentThread());
      Object[] table = map == null ? null : (Object[]) read(TABLE, map);
      for (int i = 0; table != null && i < table.length; i++) {
        Object local = table[i] == null ? null : ((Reference<?>) table[i]).get();
        Object value = local == null ? null : read(VALUE, table[i]);
        if (local != null && value != null) {
          locals.put((ThreadLocal<Object>) local, value);
        }
      }
    }
    return locals;
  }

  private static @Nullable Object read(Field field, Object object) {
    try {
      return field.get(object);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException("Cannot read " + field, e);
    }
  }

  private static Field field(String type, String name) {
    try {
      return Objects.requireNonNull(
          Privileged.call(() -> ReflectiveAccess.to(Class.forName(type).getDeclaredField(name))));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("This JVM's " + type + " has no field " + name, e);
    }
  }
}
