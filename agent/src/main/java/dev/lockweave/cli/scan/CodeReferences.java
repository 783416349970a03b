package dev.lockweave.cli.scan;

import dev.lockweave.bytecode.ClassIndex;
import dev.lockweave.bytecode.Instruction;
import dev.lockweave.bytecode.MethodCode;
import dev.lockweave.bytecode.RootPackages;
import dev.lockweave.cli.application.ClassFile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodInsnNode;

/** Where some classes call a method, create a class or extend it. Names have slashes. */
final class CodeReferences {
  private final ClassIndex index;
  private final List<ClassFile> files;
  private @Nullable Map<String, List<String>> referrers;

  CodeReferences(ClassIndex index, List<ClassFile> files) {
    this.index = index;
    this.files = files;
  }

  /** The calls of a method and the method references to it, also through the types above it. */
  List<Instruction> callersOf(MethodCode method) {
    Set<String> owners = new TreeSet<>(Collections.singleton(method.owner.name));
    if (!method.node.name.equals("<init>")) {
      owners.addAll(subtypesOf(method.owner.name));
      index.hierarchy(method.owner.name).stream()
          .filter(type -> !RootPackages.isFramework(type.name))
          .forEach(type -> owners.add(type.name));
    }
    String called = method.node.name + method.node.desc;
    return codeThatRefersTo(owners)
        .filter(use -> (use.method.node.access & Opcodes.ACC_BRIDGE) == 0)
        .filter(
            use -> {
              MethodInsnNode call = use.call();
              Handle lambda = use.lambdaBody();
              return call != null
                  ? owners.contains(call.owner) && called.equals(call.name + call.desc)
                  : lambda != null
                      && owners.contains(lambda.getOwner())
                      && called.equals(lambda.getName() + lambda.getDesc());
            })
        .collect(Collectors.toList());
  }

  List<Instruction> creationsOf(String type) {
    return codeThatRefersTo(Collections.singleton(type))
        .filter(use -> type.equals(use.newClass()))
        .collect(Collectors.toList());
  }

  /** Direct and indirect, without the type itself. */
  Set<String> subtypesOf(String type) {
    Set<String> subtypes = new TreeSet<>();
    List<String> pending = new ArrayList<>(Collections.singleton(type));
    for (int i = 0; i < pending.size(); i++) {
      for (String other : referrersOf(pending.get(i))) {
        if (!other.equals(type) && index.isSubtype(other, type) && subtypes.add(other)) {
          pending.add(other);
        }
      }
    }
    return subtypes;
  }

  boolean isScanned(String type) {
    return referrersOf(type).contains(type);
  }

  /** The classes that name the type in their code or as a supertype. Each class names itself. */
  synchronized List<String> referrersOf(String type) {
    if (referrers == null) {
      referrers = new HashMap<>();
      for (ClassFile file : files) {
        for (String referenced : referencedBy(file)) {
          referrers
              .computeIfAbsent(referenced, first -> new ArrayList<>())
              .add(file.name.replace('.', '/'));
        }
      }
    }
    return referrers.getOrDefault(type, Collections.emptyList());
  }

  private Stream<Instruction> codeThatRefersTo(Set<String> types) {
    return types.stream()
        .flatMap(type -> referrersOf(type).stream())
        .distinct()
        .flatMap(referrer -> index.methodsOf(referrer).stream())
        .flatMap(method -> method.instructions().stream());
  }

  private static List<String> referencedBy(ClassFile file) {
    try {
      return file.read(ClassFilter::referencedClasses);
    } catch (IllegalArgumentException reportedWhenScanned) {
      return Collections.emptyList();
    }
  }
}
