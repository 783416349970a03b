package dev.lockweave.discovery.trace;

import dev.lockweave.discovery.trace.ArgumentPath.ArgumentStep;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the values inside a call's arguments. It reads fields and never calls a getter, so it runs
 * none of the application's code and loads no lazy association.
 */
final class ArgumentReader {
  private static final int MAX_VALUES = 256;
  private static final int MAX_OBJECTS = 96;
  private static final int MAX_ELEMENTS = 32;
  private static final int MAX_PATH_LENGTH = 5;

  /** The JDK's wrappers are left out: they may lock, or wrap a collection that loads lazily. */
  private static final Pattern PLAIN_COLLECTION =
      Pattern.compile(
          "java\\.util\\.((Array|Linked)List|(Hash|LinkedHash|Tree)(Set|Map)|Arrays\\$ArrayList"
              + "|ImmutableCollections\\$.*|Collections\\$Singleton.*)");

  private final Predicate<String> isApplicationClass;

  /** Not a ClassValue, which would stay on the application's classes after discovery has ended. */
  private final Map<Class<?>, List<Field>> fieldsByClass = new ConcurrentHashMap<>();

  private final Map<Class<?>, Boolean> plainCollections = new ConcurrentHashMap<>();

  ArgumentReader(Predicate<String> isApplicationClass) {
    this.isApplicationClass = isApplicationClass;
  }

  ArgumentValues read(WatchedMethod method, @Nullable Object self, @Nullable Object[] args) {
    Traversal traversal = new Traversal();
    try {
      for (int i = 0; i < args.length; i++) {
        traversal.visit(args[i], method.argumentPaths.get(i));
      }
      traversal.finish();
      // A service's fields lead to the whole application, so only its plain values are read.
      if (self != null) {
        traversal.visitFields(self, new ArgumentPath(null, ArgumentStep.PROPERTY, "this", false));
      }
    } catch (IllegalAccessException | RuntimeException changedMeanwhile) {
      traversal.values.isComplete = false;
    }
    return traversal.values;
  }

  /** An application may make classes without end, and these must stay free to be unloaded. */
  void forgetClasses() {
    fieldsByClass.clear();
    plainCollections.clear();
  }

  private List<Field> fieldsOf(Class<?> type) {
    List<Field> fields = fieldsByClass.get(type);
    if (fields == null) {
      // Not in computeIfAbsent, which would hold a lock while the fields' classes are loaded.
      fields = findFields(type);
      fieldsByClass.put(type, fields);
    }
    return fields;
  }

  private List<Field> findFields(Class<?> type) {
    List<Field> fields = new ArrayList<>();
    try {
      for (Class<?> owner = type;
          owner != null && isApplicationClass.test(owner.getName());
          owner = owner.getSuperclass()) {
        for (Field field : owner.getDeclaredFields()) {
          if (!Modifier.isStatic(field.getModifiers()) && !field.getName().contains("$")) {
            field.setAccessible(true);
            fields.add(field);
          }
        }
      }
      return fields;
    } catch (RuntimeException | LinkageError closedModuleOrMissingClass) {
      return new ArrayList<>();
    }
  }

  private boolean isPlainCollection(Class<?> type) {
    Boolean known = plainCollections.get(type);
    if (known == null) {
      known = PLAIN_COLLECTION.matcher(type.getName()).matches();
      plainCollections.put(type, known);
    }
    return known;
  }

  /** Breadth first, so that the limits cut off the values that are least likely to be the key. */
  private final class Traversal {
    final ArgumentValues values = new ArgumentValues();
    private final List<Object> objects = new ArrayList<>();
    private final List<ArgumentPath> paths = new ArrayList<>();

    @SuppressWarnings("EnumOrdinal") // JPA stores an enum as its ordinal by default.
    void visit(@Nullable Object value, ArgumentPath path) {
      long fingerprint = Fingerprint.of(value);
      if (values.size() >= MAX_VALUES) {
        values.isComplete = false;
      } else if (fingerprint != Fingerprint.NONE) {
        values.add(fingerprint, value instanceof Boolean ? null : path);
        if (value instanceof Enum) {
          values.add(((Enum<?>) value).ordinal(), null);
        }
      } else if (value != null && path.length < MAX_PATH_LENGTH && objects.size() < MAX_OBJECTS) {
        objects.add(value);
        paths.add(path);
      }
    }

    void finish() throws IllegalAccessException {
      for (int i = 0; i < objects.size(); i++) {
        Object object = objects.get(i);
        ArgumentPath path = paths.get(i);
        if (!object.getClass().isArray() && !isPlainCollection(object.getClass())) {
          visitFields(object, path);
        } else if (!path.isInCollection && !(object instanceof byte[])) {
          visitContents(object, path);
        }
      }
    }

    void visitFields(Object object, ArgumentPath path) throws IllegalAccessException {
      for (Field field : fieldsOf(object.getClass())) {
        boolean canBeNull = !field.getType().isPrimitive();
        visit(
            field.get(object),
            new ArgumentPath(path, ArgumentStep.PROPERTY, field.getName(), canBeNull));
      }
    }

    private void visitContents(Object container, ArgumentPath path) {
      ArgumentPath element = new ArgumentPath(path, ArgumentStep.ELEMENT, "", true);
      Iterator<?> contents =
          container instanceof Map
              ? ((Map<?, ?>) container).entrySet().iterator()
              : container instanceof Collection
                  ? ((Collection<?>) container).iterator()
                  : IntStream.range(0, Array.getLength(container))
                      .mapToObj(index -> Array.get(container, index))
                      .iterator();
      for (int count = 0; count < MAX_ELEMENTS && contents.hasNext(); count++) {
        Object next = contents.next();
        if (container instanceof Map) {
          visitEntry((Map.Entry<?, ?>) next, path);
        } else {
          visit(next, element);
        }
      }
      values.isComplete &= !contents.hasNext();
    }

    private void visitEntry(Map.Entry<?, ?> entry, ArgumentPath map) {
      long fingerprint = Fingerprint.of(entry.getValue());
      if (entry.getKey() instanceof String && fingerprint != Fingerprint.NONE) {
        visit(
            entry.getValue(),
            new ArgumentPath(map, ArgumentStep.MAP_ENTRY, (String) entry.getKey(), true));
      }
    }
  }
}
