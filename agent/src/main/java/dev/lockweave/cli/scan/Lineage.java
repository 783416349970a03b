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
final class Lineage {
  /** Ends the walk where broken classes extend each other. */
  private static final int DEEPEST = 100;

  private final ApplicationClasses application;
  private final Map<String, Optional<ClassNode>> outlines = new ConcurrentHashMap<>();

  Lineage(ApplicationClasses application) {
    this.application = application;
  }

  /** The class and then its superclasses, without their code. */
  List<ClassNode> of(String internalName) {
    List<ClassNode> lineage = new ArrayList<>();
    for (String name = internalName; name != null && lineage.size() < DEEPEST; ) {
      Optional<ClassNode> outline = outline(name);
      outline.ifPresent(lineage::add);
      name = outline.isPresent() ? outline.get().superName : null;
    }
    return lineage;
  }

  boolean descendsFrom(String internalName, String ancestor) {
    return of(internalName).stream().anyMatch(type -> ancestor.equals(type.superName));
  }

  /** Takes a name with dots or with slashes. */
  Optional<ClassNode> outline(String name) {
    return outlines.computeIfAbsent(name.replace('.', '/'), this::read);
  }

  private Optional<ClassNode> read(String name) {
    ClassFile file = application.find(name);
    try {
      return Optional.ofNullable(file == null ? null : file.read(Lineage::withoutCode));
    } catch (IllegalArgumentException reportedWhenScanned) {
      return Optional.empty();
    }
  }

  private static ClassNode withoutCode(ClassReader reader) {
    ClassNode outline = new ClassNode();
    reader.accept(outline, ClassReader.SKIP_CODE);
    return outline;
  }
}
