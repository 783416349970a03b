package dev.lockweave.instrument.match;

import dev.lockweave.bytecode.HierarchyWalk;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;

/** The methods of a class and its supertypes, in the order in which the JVM searches them. */
public final class ClassHierarchy {
  private final List<MethodDeclaration> methods = new ArrayList<>();
  private final Set<String> unreadableTypes = new HashSet<>();

  ClassHierarchy(ClassCatalog catalog, String className) {
    for (String type : HierarchyWalk.typeNames(className, catalog::directSupertypes)) {
      List<MethodDeclaration> declared = catalog.methods(type);
      if (declared == null) {
        unreadableTypes.add(type);
      } else {
        methods.addAll(declared);
      }
    }
  }

  /** The declared and the inherited methods, the nearest first. */
  List<MethodDeclaration> methods() {
    return methods;
  }

  Set<String> unreadableTypes() {
    return unreadableTypes;
  }

  /** The method that has the body of a forwarder, or null if that is in an unrelated class. */
  @Nullable MethodDeclaration pastForwarder(MethodDeclaration method) {
    if (method.source.forwardsTo == null) {
      return method;
    }
    String target = MethodDeclaration.id(method.source.forwardsTo);
    return methods.stream().filter(other -> other.id.equals(target)).findFirst().orElse(null);
  }

  /** The method that runs when {@code called} is called on an instance of the class. */
  MethodDeclaration implementation(MethodDeclaration called) {
    MethodDeclaration found = find(called.name, called.descriptor, called::canBeOverriddenIn);
    return found == null ? called : found;
  }

  /** The nearest virtual method with this signature, or the one behind it if that is a bridge. */
  @Nullable MethodDeclaration find(String name, String descriptor, Predicate<String> mayOverride) {
    Set<String> followed = new HashSet<>();
    String wantedName = name;
    String wantedDescriptor = descriptor;
    for (int i = 0; i < methods.size(); i++) {
      MethodDeclaration method = methods.get(i);
      if (method.name.equals(wantedName)
          && method.descriptor.equals(wantedDescriptor)
          && method.isVirtual()
          && mayOverride.test(method.owner)) {
        Handle target = method.bridgeTarget;
        if (target == null) {
          return method;
        }
        // A bridge to its own signature only makes an inherited method public: look further up.
        followed.add(wantedName + wantedDescriptor);
        if (!followed.contains(target.getName() + target.getDesc())) {
          wantedName = target.getName();
          wantedDescriptor = target.getDesc();
          i = -1;
        }
      }
    }
    return null;
  }
}
