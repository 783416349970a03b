package dev.lockweave.key;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** One bytecode instruction, read to learn what an application's method does without running it. */
final class SimpleInstruction {
  final int opcode;

  /** The internal name of the class of the field or method; else empty. */
  final String owner;

  /** The name of the field or method, or the number of the local variable; else empty. */
  final String name;

  private SimpleInstruction(int opcode, String owner, String name) {
    this.opcode = opcode;
    this.owner = owner;
    this.name = name;
  }

  boolean isLoadOfThis() {
    return opcode == Opcodes.ALOAD && name.equals("0");
  }

  boolean isCall() {
    return opcode >= Opcodes.INVOKEVIRTUAL && opcode <= Opcodes.INVOKEDYNAMIC;
  }

  /**
   * The instructions of a method without parameters, leaving out constants, casts and {@code new}.
   * The list is empty if the class file cannot be read, as for a class generated at run time.
   */
  static List<SimpleInstruction> listOf(Class<?> type, String method) {
    List<SimpleInstruction> code = new ArrayList<>();
    ClassVisitor finder =
        new ClassVisitor(Opcodes.ASM9) {
          @Override
          public @Nullable MethodVisitor visitMethod(
              int access,
              String name,
              String descriptor,
              @Nullable String signature,
              String @Nullable [] exceptions) {
            boolean wanted =
                name.equals(method)
                    && descriptor.startsWith("()")
                    && (access & Opcodes.ACC_BRIDGE) == 0;
            return wanted ? new InstructionCollector(code) : null;
          }
        };
    try (InputStream in =
        type.getResourceAsStream('/' + type.getName().replace('.', '/') + ".class")) {
      if (in != null) {
        new ClassReader(in).accept(finder, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
      }
      return code;
    } catch (IOException | IllegalArgumentException unreadable) {
      return new ArrayList<>();
    }
  }

  private static final class InstructionCollector extends MethodVisitor {
    private final List<SimpleInstruction> code;

    InstructionCollector(List<SimpleInstruction> code) {
      super(Opcodes.ASM9);
      this.code = code;
    }

    @Override
    public void visitInsn(int opcode) {
      code.add(new SimpleInstruction(opcode, "", ""));
    }

    @Override
    public void visitJumpInsn(int opcode, Label label) {
      visitInsn(opcode);
    }

    @Override
    public void visitVarInsn(int opcode, int variable) {
      code.add(new SimpleInstruction(opcode, "", String.valueOf(variable)));
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
      code.add(new SimpleInstruction(opcode, owner, name));
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean isInterface) {
      code.add(new SimpleInstruction(opcode, owner, name));
    }

    @Override
    public void visitInvokeDynamicInsn(
        String name, String descriptor, Handle bootstrap, Object... arguments) {
      code.add(new SimpleInstruction(Opcodes.INVOKEDYNAMIC, bootstrap.getOwner(), name));
    }
  }
}
