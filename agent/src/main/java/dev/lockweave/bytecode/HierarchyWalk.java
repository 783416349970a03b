package dev.lockweave.bytecode;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Walks the supertypes of a class that is known only by its class file. */
public final class HierarchyWalk {
  private HierarchyWalk() {}

  /**
   * The class, its superclasses from the nearest up, and then its interfaces, each before those
   * that it extends. The walk ends even if broken class files extend each other.
   *
   * @param directSupertypes gives a type's superclass and then its interfaces; nothing if unknown
   */
  public static List<String> typeNames(
      String className, Function<String, List<String>> directSupertypes) {
    Set<String> types = new LinkedHashSet<>();
    String type = className;
    while (type != null && types.add(type)) {
      List<String> supertypes = directSupertypes.apply(type);
      type = supertypes.isEmpty() ? null : supertypes.get(0);
    }
    Deque<String> subtypesFirst = new ArrayDeque<>();
    visit(className, directSupertypes, new HashSet<>(), subtypesFirst);
    types.addAll(subtypesFirst);
    return new ArrayList<>(types);
  }

  private static void visit(
      String type,
      Function<String, List<String>> directSupertypes,
      Set<String> seen,
      Deque<String> order) {
    if (seen.add(type)) {
      for (String supertype : directSupertypes.apply(type)) {
        visit(supertype, directSupertypes, seen, order);
      }
      order.addFirst(type);
    }
  }
}
