package dev.lockweave.instrument.match;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A class and its supertypes, in the order in which the JVM searches them for a method. */
final class ClassHierarchy {
  private final List<MethodDeclaration> methods = new ArrayList<>();

  /** Those that could not be read. */
  final Set<String> unread = new HashSet<>();

  ClassHierarchy(ClassCatalog catalog, String className) {
    Set<String> types = new LinkedHashSet<>();
    String type = className;
    while (type != null && types.add(type)) {
      ClassHeader header = catalog.header(type);
      type = header == null ? null : header.superName;
    }
    Deque<String> subtypesFirst = new ArrayDeque<>();
    visit(catalog, className, new HashSet<>(), subtypesFirst);
    types.addAll(subtypesFirst);
    for (String each : types) {
      List<MethodDeclaration> declared = catalog.methods(each);
      if (declared == null) {
        unread.add(each);
      } else {
        methods.addAll(declared);
      }
    }
  }

  private static void visit(
      ClassCatalog catalog, String type, Set<String> seen, Deque<String> order) {
    if (seen.add(type)) {
      ClassHeader header = catalog.header(type);
      if (header != null) {
        header.supertypes.forEach(above -> visit(catalog, above, seen, order));
      }
      order.addFirst(type);
    }
  }

  /** Declared and inherited, the nearest first. */
  List<MethodDeclaration> methods() {
    return methods;
  }

  /** The method that runs when {@code called} is called on an instance of the class. */
  MethodDeclaration implementation(MethodDeclaration called) {
    MethodDeclaration found = find(called.name, called.descriptor, called::canBeOverriddenIn);
    return found == null ? called : found;
  }

  @Nullable MethodDeclaration find(String name, String descriptor, Predicate<String> mayOverride) {
    Set<String> followed = new HashSet<>();
    String wanted = descriptor;
    for (int i = 0; i < methods.size(); i++) {
      MethodDeclaration method = methods.get(i);
      if (method.name.equals(name)
          && method.descriptor.equals(wanted)
          && method.isVirtual()
          && mayOverride.test(method.owner)) {
        if (method.bridgesTo == null) {
          return method;
        }
        // A bridge to its own descriptor only makes an inherited method public: look further up.
        if (!method.bridgesTo.equals(wanted) && followed.add(wanted)) {
          wanted = method.bridgesTo;
          i = -1;
        }
      }
    }
    return null;
  }
}
