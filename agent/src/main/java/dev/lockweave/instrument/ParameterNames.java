package dev.lockweave.instrument;

import dev.lockweave.bytecode.ClassFiles;
import dev.lockweave.instrument.match.ClassFileSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Puts back the parameter names that {@code javac -parameters} recorded. Older JVMs leave them out
 * of the class file that they hand to a retransformation (JDK-8240908). Reflection would then say
 * {@code arg0}, and Spring, Jackson and MyBatis would no longer find the parameters that they bind.
 */
public final class ParameterNames {
  private ParameterNames() {}

  /**
   * Returns the same array if it lacks no names.
   *
   * @param classFile what the JVM gave for a class that is already loaded
   * @param files where the class's original file is read from
   */
  public static byte[] restore(byte[] classFile, ClassFileSource files) {
    ClassReader reader = ClassFiles.reader(classFile);
    byte[] original = files.read(reader.getClassName().replace('/', '.'));
    Map<String, List<Consumer<MethodVisitor>>> lost;
    try {
      lost = original == null ? Collections.emptyMap() : parametersIn(original);
    } catch (IllegalArgumentException | IndexOutOfBoundsException encrypted) {
      return classFile;
    }
    if (lost.isEmpty() || !parametersIn(classFile).isEmpty()) {
      return classFile;
    }
    ClassWriter writer = new ClassWriter(0);
    reader.accept(
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String generics, String[] exceptions) {
            MethodVisitor method =
                super.visitMethod(access, name, descriptor, generics, exceptions);
            lost.getOrDefault(name + descriptor, Collections.emptyList())
                .forEach(parameter -> parameter.accept(method));
            return method;
          }
        },
        0);
    return writer.toByteArray();
  }

  /** By method name and descriptor, the steps that write each of its parameters. */
  private static Map<String, List<Consumer<MethodVisitor>>> parametersIn(byte[] classFile) {
    Map<String, List<Consumer<MethodVisitor>>> parameters = new HashMap<>();
    ClassFiles.reader(classFile)
        .accept(
            new ClassVisitor(Opcodes.ASM9) {
              @Override
              public MethodVisitor visitMethod(
                  int access, String name, String descriptor, String generics, String[] thrown) {
                return new MethodVisitor(Opcodes.ASM9) {
                  @Override
                  public void visitParameter(String parameter, int modifiers) {
                    parameters
                        .computeIfAbsent(name + descriptor, method -> new ArrayList<>())
                        .add(method -> method.visitParameter(parameter, modifiers));
                  }
                };
              }
            },
            ClassReader.SKIP_CODE);
    return parameters;
  }
}
