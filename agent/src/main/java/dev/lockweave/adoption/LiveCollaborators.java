package dev.lockweave.adoption;

import dev.lockweave.bytecode.RootPackages;
import dev.lockweave.host.ReflectiveAccess;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The objects that a running aspect holds in its fields, directly or through its helpers. */
final class LiveCollaborators implements AspectCollaborators {
  private static final int MAX_OBJECTS = 1000;

  private final Set<Class<?>> classes = new LinkedHashSet<>();

  LiveCollaborators(Object aspect) {
    classes.add(aspect.getClass());
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<Object> pending = new ArrayDeque<>(fieldValues(aspect));
    while (!pending.isEmpty() && seen.size() < MAX_OBJECTS) {
      Object next = pending.remove();
      Class<?> type = next.getClass();
      if (!seen.add(next)) {
        continue;
      }
      classes.add(type);
      if (next instanceof List && type.getName().startsWith("java.util.")) {
        for (Object element : ((List<?>) next).toArray()) {
          addIfPresent(element, pending);
        }
      } else if (!RootPackages.isFramework(type.getName()) && !isProxy(type)) {
        pending.addAll(fieldValues(next));
      }
    }
  }

  @Override
  public List<String> implementationsOf(String type) {
    return classes.stream()
        .filter(actual -> isSubtype(actual, type))
        // Proxies and lambdas are named after the class that they wrap or were created in.
        .map(actual -> actual.getName().replaceFirst("\\$\\$.*", "").replace('.', '/'))
        .collect(Collectors.toList());
  }

  @Override
  public boolean isProxied(String type) {
    return classes.stream().anyMatch(actual -> isProxy(actual) && isSubtype(actual, type));
  }

  private static boolean isProxy(Class<?> type) {
    return isSubtype(type, "org/springframework/aop/SpringProxy");
  }

  private static boolean isSubtype(Class<?> actual, String type) {
    try {
      return Class.forName(type.replace('/', '.'), false, actual.getClassLoader())
          .isAssignableFrom(actual);
    } catch (ClassNotFoundException unrelated) {
      return false;
    }
  }

  /** Static fields are left out, because reading one could run a class's initializer. */
  private static List<Object> fieldValues(Object owner) {
    Deque<Object> values = new ArrayDeque<>();
    for (Class<?> type = owner.getClass();
        type != null && !type.getName().startsWith("java.");
        type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers()) && !field.getType().isPrimitive()) {
          addIfPresent(read(field, owner), values);
        }
      }
    }
    return new ArrayList<>(values);
  }

  private static @Nullable Object read(Field field, Object owner) {
    try {
      return ReflectiveAccess.to(field).get(owner);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(field + " cannot be read", e);
    }
  }

  private static void addIfPresent(@Nullable Object value, Deque<Object> values) {
    if (value != null) {
      values.add(value);
    }
  }
}
