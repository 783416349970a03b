package dev.lockweave.cli.scan;

import dev.lockweave.cli.application.ApplicationClasses;
import dev.lockweave.cli.application.ClassFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;

/** The superclasses of an application's classes, as far as the application has them. */
final class ClassIndex {
  /** Ends the walk where broken classes extend each other. */
  private static final int MAX_DEPTH = 100;

  private final ApplicationClasses application;
  private final Map<String, Optional<ClassNode>> declarations = new ConcurrentHashMap<>();

  ClassIndex(ApplicationClasses application) {
    this.application = application;
  }

  /** The class and then its superclasses, without their code. */
  List<ClassNode> of(String internalName) {
    List<ClassNode> classIndex = new ArrayList<>();
    for (String name = internalName; name != null && classIndex.size() < MAX_DEPTH; ) {
      Optional<ClassNode> declaration = declaration(name);
      declaration.ifPresent(classIndex::add);
      name = declaration.isPresent() ? declaration.get().superName : null;
    }
    return classIndex;
  }

  boolean isSubclassOf(String internalName, String ancestor) {
    return of(internalName).stream().anyMatch(type -> ancestor.equals(type.superName));
  }

  /** Takes a name with dots or with slashes. */
  Optional<ClassNode> declaration(String name) {
    return declarations.computeIfAbsent(name.replace('.', '/'), this::read);
  }

  private Optional<ClassNode> read(String name) {
    ClassFile file = application.find(name);
    try {
      return Optional.ofNullable(file == null ? null : file.read(ClassIndex::withoutCode));
    } catch (IllegalArgumentException reportedWhenScanned) {
      return Optional.empty();
    }
  }

  private static ClassNode withoutCode(ClassReader reader) {
    ClassNode declaration = new ClassNode();
    reader.accept(declaration, ClassReader.SKIP_CODE);
    return declaration;
  }
}
