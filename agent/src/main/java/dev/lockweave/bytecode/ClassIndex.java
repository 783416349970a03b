package dev.lockweave.bytecode;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * An application's classes, parsed when first asked for. Names are internal ones, with slashes. A
 * class that is absent or invalid is empty.
 */
public final class ClassIndex {

  private final Function<String, byte @Nullable []> files;
  private final Map<String, Optional<ClassNode>> declarations = new ConcurrentHashMap<>();
  private final Map<String, Optional<ClassNode>> withCode = new ConcurrentHashMap<>();
  private final Map<MethodNode, MethodCode> methods = new ConcurrentHashMap<>();

  /** {@code files} takes a name with dots, and gives null for a class that is absent. */
  public ClassIndex(Function<String, byte @Nullable []> files) {
    this.files = files;
  }

  /** The class without its methods' code. */
  public Optional<ClassNode> declaration(String name) {
    return declarations.computeIfAbsent(name, absent -> read(name, ClassReader.SKIP_CODE));
  }

  public Optional<ClassNode> withCode(String name) {
    return withCode.computeIfAbsent(name, absent -> read(name, ClassReader.SKIP_FRAMES));
  }

  /** The declarations of the class, its superclasses and then its interfaces, nearest first. */
  public List<ClassNode> hierarchy(String name) {
    List<ClassNode> types = new ArrayList<>();
    typeNames(name).forEach(type -> declaration(type).ifPresent(types::add));
    return types;
  }

  /** The supertype itself need not be among the classes. */
  public boolean isSubtype(String name, String supertype) {
    return typeNames(name).contains(supertype);
  }

  /** The code that runs for a call on an instance of exactly this class. */
  public Optional<MethodCode> method(String owner, String name, String descriptor) {
    for (ClassNode declared : hierarchy(owner)) {
      if (declared.methods.stream().anyMatch(method -> is(method, name, descriptor))) {
        return methodsOf(declared.name).stream()
            .filter(method -> is(method.node, name, descriptor))
            .findFirst();
      }
    }
    return Optional.empty();
  }

  /** The methods that the class itself declares and that have code. */
  public List<MethodCode> methodsOf(String name) {
    List<MethodCode> found = new ArrayList<>();
    withCode(name)
        .ifPresent(
            type ->
                type.methods.stream()
                    .filter(method -> method.instructions.size() > 0)
                    .map(method -> methods.computeIfAbsent(method, m -> new MethodCode(type, m)))
                    .forEach(found::add));
    return found;
  }

  private List<String> typeNames(String name) {
    return HierarchyWalk.typeNames(name, this::directSupertypes);
  }

  private List<String> directSupertypes(String name) {
    List<String> supertypes = new ArrayList<>();
    declaration(name)
        .filter(type -> type.superName != null)
        .ifPresent(
            type -> {
              supertypes.add(type.superName);
              supertypes.addAll(type.interfaces);
            });
    return supertypes;
  }

  private static boolean is(MethodNode method, String name, String descriptor) {
    return method.name.equals(name) && method.desc.equals(descriptor);
  }

  private Optional<ClassNode> read(String name, int options) {
    byte[] classFile = name.startsWith("java/") ? null : files.apply(name.replace('/', '.'));
    if (classFile == null) {
      return Optional.empty();
    }
    try {
      ClassNode type = new ClassNode();
      ClassFiles.reader(classFile).accept(type, options);
      return Optional.of(type);
    } catch (RuntimeException | StackOverflowError malformed) {
      return Optional.empty();
    }
  }
}
