package dev.lockweave.instrument;

import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Builds a piece of advice, one instruction at a time. A void value takes no instruction. */
final class CodeBuilder {

  static final Type OBJECT = Type.getObjectType("java/lang/Object");
  static final Type THROWABLE = Type.getObjectType("java/lang/Throwable");

  /** In the order of {@link Type#getSort}. */
  private static final String[] WRAPPERS = {
    "java/lang/Void",
    "java/lang/Boolean",
    "java/lang/Character",
    "java/lang/Byte",
    "java/lang/Short",
    "java/lang/Integer",
    "java/lang/Float",
    "java/lang/Long",
    "java/lang/Double"
  };

  private final InsnList code = new InsnList();
  private final int classFileVersion;

  CodeBuilder(int classFileVersion) {
    this.classFileVersion = classFileVersion;
  }

  InsnList build() {
    return code;
  }

  CodeBuilder add(AbstractInsnNode instruction) {
    code.add(instruction);
    return this;
  }

  CodeBuilder add(int opcode) {
    return add(new InsnNode(opcode));
  }

  CodeBuilder push(int value) {
    return add(new IntInsnNode(Opcodes.SIPUSH, value));
  }

  /** Before Java 5 a class file could not have a class as a constant. */
  CodeBuilder pushClass(String internalName) {
    return classFileVersion >= Opcodes.V1_5
        ? add(new LdcInsnNode(Type.getObjectType(internalName)))
        : add(new LdcInsnNode(internalName.replace('/', '.')))
            .callStatic("java/lang/Class", "forName", "(Ljava/lang/String;)Ljava/lang/Class;");
  }

  /** Pushes zero, false or null. */
  CodeBuilder pushDefault(Type type) {
    switch (type.getSort()) {
      case Type.VOID:
        return this;
      case Type.LONG:
        return add(Opcodes.LCONST_0);
      case Type.FLOAT:
        return add(Opcodes.FCONST_0);
      case Type.DOUBLE:
        return add(Opcodes.DCONST_0);
      default:
        return add(isReference(type) ? Opcodes.ACONST_NULL : Opcodes.ICONST_0);
    }
  }

  CodeBuilder load(Type type, int slot) {
    return isVoid(type) ? this : add(new VarInsnNode(type.getOpcode(Opcodes.ILOAD), slot));
  }

  CodeBuilder store(Type type, int slot) {
    return isVoid(type) ? this : add(new VarInsnNode(type.getOpcode(Opcodes.ISTORE), slot));
  }

  CodeBuilder jump(int opcode, LabelNode target) {
    return add(new JumpInsnNode(opcode, target));
  }

  /** Places a label that is jumped to, and tells the verifier the types that hold there. */
  CodeBuilder target(LabelNode label, Object[] locals, Type onStack) {
    add(label);
    Object[] stack = isVoid(onStack) ? new Object[0] : new Object[] {frameType(onStack)};
    return classFileVersion >= Opcodes.V1_6
        ? add(new FrameNode(Opcodes.F_NEW, locals.length, locals, stack.length, stack))
        : this;
  }

  CodeBuilder callStatic(String owner, String name, String descriptor) {
    return add(new MethodInsnNode(Opcodes.INVOKESTATIC, owner, name, descriptor, false));
  }

  CodeBuilder callBridge(String name, String descriptor) {
    return callStatic("java/lang/LockweaveBridge", name, descriptor);
  }

  /** Turns the value on the stack into an object. The type must not be void. */
  CodeBuilder box(Type type) {
    if (isReference(type)) {
      return this;
    }
    String wrapper = WRAPPERS[type.getSort()];
    return callStatic(wrapper, "valueOf", "(" + type.getDescriptor() + ")L" + wrapper + ";");
  }

  /** Casts or unboxes the object on the stack. The type must not be void. */
  CodeBuilder castTo(Type type) {
    if (isReference(type)) {
      return add(new TypeInsnNode(Opcodes.CHECKCAST, type.getInternalName()));
    }
    String wrapper = WRAPPERS[type.getSort()];
    String unbox = type.getClassName() + "Value";
    return add(new TypeInsnNode(Opcodes.CHECKCAST, wrapper))
        .add(new MethodInsnNode(Opcodes.INVOKEVIRTUAL, wrapper, unbox, "()" + type, false));
  }

  CodeBuilder returnValue(Type type) {
    return add(type.getOpcode(Opcodes.IRETURN));
  }

  static boolean isVoid(Type type) {
    return type.getSort() == Type.VOID;
  }

  /** How a stack map frame spells the type. */
  private static Object frameType(Type type) {
    switch (type.getSort()) {
      case Type.LONG:
        return Opcodes.LONG;
      case Type.FLOAT:
        return Opcodes.FLOAT;
      case Type.DOUBLE:
        return Opcodes.DOUBLE;
      default:
        return isReference(type) ? type.getInternalName() : Opcodes.INTEGER;
    }
  }

  private static boolean isReference(Type type) {
    return type.getSort() >= Type.ARRAY;
  }
}
