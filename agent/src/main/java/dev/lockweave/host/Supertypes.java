package dev.lockweave.host;

import java.util.ArrayList;
import java.util.List;

/** Walks the hierarchy of a loaded class. */
public final class Supertypes {
  private Supertypes() {}

  /**
   * The type itself, its superclasses from the nearest up, and then each of their interfaces once,
   * nearest first. For an interface, {@code Object} comes last.
   */
  public static List<Class<?>> of(Class<?> type) {
    List<Class<?>> types = new ArrayList<>();
    for (Class<?> each = type; each != null; each = each.getSuperclass()) {
      types.add(each);
    }
    for (int i = 0; i < types.size(); i++) {
      for (Class<?> implemented : types.get(i).getInterfaces()) {
        if (!types.contains(implemented)) {
          types.add(implemented);
        }
      }
    }
    if (type.isInterface()) {
      types.add(Object.class);
    }
    return types;
  }
}
