package dev.lockweave.instrument.match;

import java.util.LinkedHashMap;
import java.util.Map;
import net.bytebuddy.jar.asm.AnnotationVisitor;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;

/** Reads the default values of an annotation's attributes, which its uses do not repeat. */
final class AnnotationDefaults extends ClassVisitor {
  private final Map<String, Object> values = new LinkedHashMap<>();

  private AnnotationDefaults() {
    super(Opcodes.ASM9);
  }

  static Map<String, Object> in(byte[] annotationClassFile) {
    AnnotationDefaults visitor = new AnnotationDefaults();
    ClassHeader.reader(annotationClassFile).accept(visitor, ClassReader.SKIP_CODE);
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
