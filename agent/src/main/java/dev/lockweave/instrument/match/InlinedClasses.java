package dev.lockweave.instrument.match;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Finds the classes whose inline functions Kotlin has copied into a class. The compiler lists them
 * for debuggers in a source map (JSR 45), where a line such as {@code + 2 Stock.kt} is followed by
 * one with the class's internal name.
 */
final class InlinedClasses extends ClassVisitor {
  private final List<String> classNames = new ArrayList<>(0);

  private InlinedClasses() {
    super(Opcodes.ASM9);
  }

  /** Leaves out Kotlin's standard library, which nearly every class copies from. */
  static List<String> in(ClassReader reader) {
    InlinedClasses found = new InlinedClasses();
    reader.accept(found, ClassReader.SKIP_CODE);
    return found.classNames;
  }

  @Override
  public void visitSource(@Nullable String file, @Nullable String sourceMap) {
    String[] lines = sourceMap == null ? new String[0] : sourceMap.split("\n", -1);
    for (int i = 1; i < lines.length; i++) {
      if (lines[i - 1].startsWith("+ ") && !lines[i].startsWith("kotlin/")) {
        classNames.add(lines[i].replace('/', '.').intern());
      }
    }
  }
}
