package dev.lockweave.transaction;

import dev.lockweave.host.ReflectiveAccess;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The values that a library's object had in its fields at one time, which can be put back. */
final class SavedFields {
  private final Object target;
  private final Map<Field, @Nullable Object> values = new HashMap<>();

  SavedFields(Object target) {
    this.target = target;
    for (Class<?> type = target.getClass(); type != Object.class; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers())) {
          values.put(field, read(ReflectiveAccess.to(field)));
        }
      }
    }
  }

  /** The saved value of a field whose name passes the test, or null if there is none. */
  @Nullable Object get(Predicate<String> name) {
    return fields(name).findFirst().map(values::get).orElse(null);
  }

  /** Changes the object, and not what was saved of it. */
  void overwrite(Predicate<String> name, @Nullable Object value) {
    fields(name).forEach(field -> write(field, value));
  }

  void restore(Predicate<String> name) {
    fields(name).forEach(field -> write(field, values.get(field)));
  }

  private Stream<Field> fields(Predicate<String> name) {
    return values.keySet().stream().filter(field -> name.test(field.getName()));
  }

  private @Nullable Object read(Field field) {
    try {
      return field.get(target);
    } catch (IllegalAccessException denied) {
      throw new IllegalStateException(denied);
    }
  }

  private void write(Field field, @Nullable Object value) {
    if (Modifier.isFinal(field.getModifiers())) {
      return;
    }
    try {
      field.set(target, value);
    } catch (IllegalAccessException denied) {
      throw new IllegalStateException(denied);
    }
  }
}
