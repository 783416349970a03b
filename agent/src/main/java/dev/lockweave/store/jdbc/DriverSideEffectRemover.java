package dev.lockweave.store.jdbc;

import java.io.IOException;
import java.io.InputStream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Removes a driver's calls to {@code DriverManager} and to {@code java.util.logging}'s loggers.
 * Merely loading a driver makes both. The first would pin the agent's classes for ever, and the
 * second fixes the JVM's log manager before a server such as WildFly has chosen its own.
 */
final class DriverSideEffectRemover extends MethodVisitor {
  private DriverSideEffectRemover(MethodVisitor next) {
    super(Opcodes.ASM9, next);
  }

  static byte[] rewrite(InputStream classFile) throws IOException {
    ClassReader reader = new ClassReader(classFile);
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] thrown) {
            return new DriverSideEffectRemover(
                super.visitMethod(access, name, descriptor, signature, thrown));
          }
        },
        0);
    return writer.toByteArray();
  }

  /** Drops the operands of such a call, and gives 0, false or null for its result. */
  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean isInterface) {
    boolean hasSideEffect =
        owner.equals("java/sql/DriverManager") || owner.equals("java/util/logging/Logger");
    if (!hasSideEffect || opcode == Opcodes.INVOKESPECIAL) {
      super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
      return;
    }
    // Neither class has a method that takes or gives a long or a floating-point number.
    int operands = Type.getArgumentCount(descriptor) + (opcode == Opcodes.INVOKESTATIC ? 0 : 1);
    for (int i = 0; i < operands; i++) {
      super.visitInsn(Opcodes.POP);
    }
    int result = Type.getReturnType(descriptor).getSort();
    if (result != Type.VOID) {
      super.visitInsn(result >= Type.ARRAY ? Opcodes.ACONST_NULL : Opcodes.ICONST_0);
    }
  }
}
