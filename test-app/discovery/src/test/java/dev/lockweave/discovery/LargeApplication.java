package dev.lockweave.discovery;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;

/** Generates more classes, and more methods that lead to SQL, than {@code discover} takes in. */
final class LargeApplication {
  static final int CLASSES = 16_000;

  private static final int METHODS_PER_CLASS = 10;
  private static final int CALLS_PER_METHOD = 5;
  private static final String DESCRIPTOR = "(Ljava/sql/Connection;Ljava/lang/String;J)V";

  private LargeApplication() {}

  static Path writeJar(Path file) throws IOException {
    Random random = new Random(16);
    try (var jar = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
      for (int number = 0; number < CLASSES; number++) {
        jar.putNextEntry(new ZipEntry(className(number) + ".class"));
        jar.write(classFile(number, random));
      }
    }
    return file;
  }

  private static String className(int number) {
    return "com/acme/large/Service" + number;
  }

  /** The names repeat among classes, as they do in real code. */
  private static String methodName(int classNumber, int method) {
    return "handleCustomerOrder" + classNumber % 2_000 + "Step" + method;
  }

  private static byte[] classFile(int number, Random random) {
    var type = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    type.visit(Opcodes.V1_8, Opcodes.ACC_PUBLIC, className(number), null, "java/lang/Object", null);
    for (int i = 0; i < METHODS_PER_CLASS; i++) {
      MethodVisitor code =
          type.visitMethod(
              Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC,
              methodName(number, i),
              DESCRIPTOR,
              null,
              null);
      // Only even classes run SQL, and only odd ones are called.
      for (int call = 0; call < CALLS_PER_METHOD; call++) {
        int callee = random.nextInt(CLASSES) | 1;
        code.visitVarInsn(Opcodes.ALOAD, 0);
        code.visitVarInsn(Opcodes.ALOAD, 1);
        code.visitVarInsn(Opcodes.LLOAD, 2);
        code.visitMethodInsn(
            Opcodes.INVOKESTATIC, className(callee), methodName(callee, call), DESCRIPTOR, false);
      }
      if (number % 2 == 0) {
        code.visitVarInsn(Opcodes.ALOAD, 0);
        code.visitMethodInsn(Opcodes.INVOKEINTERFACE, "java/sql/Connection", "commit", "()V", true);
      }
      code.visitInsn(Opcodes.RETURN);
      code.visitMaxs(0, 0);
    }
    return type.toByteArray();
  }
}
