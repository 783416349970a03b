package dev.lockweave.instrument.match;

import dev.lockweave.bytecode.ClassFiles;
import java.util.LinkedHashMap;
import java.util.Map;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Reads the default values of an annotation's attributes, which its uses do not repeat. */
final class AnnotationDefaults extends ClassVisitor {
  private final Map<String, Object> values = new LinkedHashMap<>();

  private AnnotationDefaults() {
    super(Opcodes.ASM9);
  }

  static Map<String, Object> in(byte[] annotationClassFile) {
    AnnotationDefaults visitor = new AnnotationDefaults();
    ClassFiles.reader(annotationClassFile).accept(visitor, ClassReader.SKIP_CODE);
    return visitor.values;
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String generics, String[] exceptions) {
    return new MethodVisitor(Opcodes.ASM9) {
      @Override
      public AnnotationVisitor visitAnnotationDefault() {
        return new AnnotationValues((unnamed, value) -> values.put(name, value));
      }
    };
  }
}
