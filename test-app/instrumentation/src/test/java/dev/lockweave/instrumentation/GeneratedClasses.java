package dev.lockweave.instrumentation;

import static net.bytebuddy.jar.asm.Opcodes.ACC_PUBLIC;
import static net.bytebuddy.jar.asm.Opcodes.ACC_STATIC;

import dev.lockweave.harness.Leftovers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;

/** Class files that today's compiler does not write, each with a scenario named {@code run}. */
final class GeneratedClasses {
  final Path folder = Leftovers.folder();

  /** Up to Java 6 it has a subroutine, as those compilers wrote for {@code finally}. */
  GeneratedClasses version(int major) {
    return write(
        "Version" + major,
        major == 45 ? Opcodes.V1_1 : major,
        code -> {
          Label subroutine = new Label();
          if (major <= Opcodes.V1_6) {
            code.visitJumpInsn(Opcodes.JSR, subroutine);
            returnHeld(code);
            code.visitLabel(subroutine);
            code.visitVarInsn(Opcodes.ASTORE, 0);
            code.visitVarInsn(Opcodes.RET, 0);
          } else {
            returnHeld(code);
          }
        });
  }

  /** Its method is so close to the JVM's limit that nothing can be added to it. */
  GeneratedClasses huge() {
    return write("Huge", Opcodes.V1_8, GeneratedClasses::returnHeldAtTheLimit);
  }

  /** A class with an instance method of that size, and a subclass that only inherits it. */
  GeneratedClasses hugeInherited() {
    var parent = begin("HugeParent", Opcodes.V1_8, "java/lang/Object");
    addMethod(parent, ACC_PUBLIC, "inherited", GeneratedClasses::returnHeldAtTheLimit);
    return save("HugeParent", parent)
        .save("HugeChild", begin("HugeChild", Opcodes.V1_8, "com/acme/weaving/HugeParent"));
  }

  /** Two megabytes of debug text make its class file large, but not the loaded class. */
  GeneratedClasses padded() {
    return write("Padded", Opcodes.V1_8, "x".repeat(2 << 20), GeneratedClasses::returnHeld);
  }

  private static void returnHeldAtTheLimit(MethodVisitor code) {
    IntStream.range(0, 65_530).forEach(i -> code.visitInsn(Opcodes.NOP));
    returnHeld(code);
  }

  private static void returnHeld(MethodVisitor code) {
    code.visitMethodInsn(
        Opcodes.INVOKESTATIC, "com/acme/weaving/HeldLocks", "keys", "()Ljava/lang/String;", false);
    code.visitInsn(Opcodes.ARETURN);
  }

  private GeneratedClasses write(String simpleName, int version, Consumer<MethodVisitor> body) {
    return write(simpleName, version, null, body);
  }

  private GeneratedClasses write(
      String simpleName, int version, String debugText, Consumer<MethodVisitor> body) {
    var writer = begin(simpleName, version, "java/lang/Object");
    writer.visitSource(null, debugText);
    addMethod(writer, ACC_PUBLIC | ACC_STATIC, "run", body);
    return save(simpleName, writer);
  }

  private static ClassWriter begin(String simpleName, int version, String superclass) {
    var writer = new ClassWriter(0);
    writer.visit(version, ACC_PUBLIC, "com/acme/weaving/" + simpleName, null, superclass, null);
    return writer;
  }

  private static void addMethod(
      ClassWriter writer, int access, String name, Consumer<MethodVisitor> body) {
    var code = writer.visitMethod(access, name, "()Ljava/lang/String;", null, null);
    code.visitCode();
    body.accept(code);
    code.visitMaxs(1, 1);
  }

  private GeneratedClasses save(String simpleName, ClassWriter writer) {
    var name = "com/acme/weaving/" + simpleName;
    try {
      Files.createDirectories(folder.resolve(name).getParent());
      Files.write(folder.resolve(name + ".class"), writer.toByteArray());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return this;
  }
}
