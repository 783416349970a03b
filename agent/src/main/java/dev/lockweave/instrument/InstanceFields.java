package dev.lockweave.instrument;

import dev.lockweave.host.ReflectiveAccess;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads the fields of an object, so that none of its code runs. */
final class InstanceFields {
  private static final ClassValue<List<Field>> FIELDS =
      new ClassValue<List<Field>>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          List<Field> fields = new ArrayList<>();
          for (Class<?> each = type; each != null; each = each.getSuperclass()) {
            addDeclared(each, fields);
          }
          return fields;
        }
      };

  private InstanceFields() {}

  /** Null also if the owner is null or has no such field. */
  static @Nullable Object get(@Nullable Object owner, String name) {
    if (owner != null) {
      for (Field field : FIELDS.get(owner.getClass())) {
        if (field.getName().equals(name)) {
          return read(field, owner);
        }
      }
    }
    return null;
  }

  static boolean anyValue(Object owner, Predicate<Object> test) {
    for (Field field : FIELDS.get(owner.getClass())) {
      Object value = read(field, owner);
      if (value != null && test.test(value)) {
        return true;
      }
    }
    return false;
  }

  private static void addDeclared(Class<?> type, List<Field> fields) {
    try {
      for (Field field : type.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers()) && !field.getType().isPrimitive()) {
          fields.add(ReflectiveAccess.to(field));
        }
      }
    } catch (NoClassDefFoundError typeOfFieldIsAbsent) {
      // Reflection then shows none of the class's fields.
    }
  }

  private static @Nullable Object read(Field field, Object owner) {
    try {
      return field.get(owner);
    } catch (IllegalAccessException e) {
      throw new LinkageError("The field was made accessible.", e);
    }
  }
}
