package dev.lockweave.instrument;

import dev.lockweave.bytecode.ClassFiles;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.SerialVersionUIDAdder;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Makes a class call {@code LockweaveBridge.beforeFirstInstance} before it can have an instance.
 *
 * <p>The call is in the static initializer, because deserialization runs no constructor. It is in
 * the constructors too, because a superclass's initializer can make an instance before the class's
 * own has run. This is the only advice that adds members, so it suits no class that is loaded.
 */
final class InitializerAdvice {
  private static final String BRIDGE = "java/lang/LockweaveBridge";
  private static final String BRIDGE_METHOD = "beforeFirstInstance";
  private static final String STATIC_INITIALIZER = "<clinit>";

  private InitializerAdvice() {}

  /** Returns the same array if the class has the advice already. */
  static byte[] addTo(byte[] classFile) {
    ClassNode type = new ClassNode();
    ClassFiles.reader(classFile).accept(type, 0);
    if (type.methods.stream().anyMatch(InitializerAdvice::hasAdvice)) {
      return classFile;
    }
    int version = type.version & 0xffff;
    if (type.methods.stream().noneMatch(method -> method.name.equals(STATIC_INITIALIZER))) {
      keepSerialVersion(type, classFile);
      addEmptyMethod(type, Opcodes.ACC_STATIC, STATIC_INITIALIZER);
    }
    if (isInterface(type) && version >= Opcodes.V1_8) {
      // The JVM initializes an interface with its implementations only if it has an instance method
      // with a body.
      addEmptyMethod(type, Opcodes.ACC_PRIVATE | Opcodes.ACC_SYNTHETIC, "lockweave$initialize");
    }
    for (MethodNode method : type.methods) {
      if (method.name.startsWith("<")) {
        method.instructions.insert(bridgeCall(type.name, version));
        method.maxStack = Math.max(method.maxStack, 1);
      }
    }
    ClassWriter writer = new ClassWriter(ClassFiles.reader(classFile), 0);
    type.accept(writer);
    return writer.toByteArray();
  }

  private static InsnList bridgeCall(String internalName, int version) {
    InsnList code = new InsnList();
    if (version >= Opcodes.V1_5) {
      code.add(new LdcInsnNode(Type.getObjectType(internalName)));
    } else {
      // Before Java 5 a class file could not have a class as a constant.
      code.add(new LdcInsnNode(internalName.replace('/', '.')));
      code.add(staticCall("java/lang/Class", "forName", "(Ljava/lang/String;)Ljava/lang/Class;"));
    }
    code.add(staticCall(BRIDGE, BRIDGE_METHOD, "(Ljava/lang/Class;)V"));
    return code;
  }

  private static MethodInsnNode staticCall(String owner, String name, String descriptor) {
    return new MethodInsnNode(Opcodes.INVOKESTATIC, owner, name, descriptor, false);
  }

  private static boolean hasAdvice(MethodNode method) {
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction instanceof MethodInsnNode
          && ((MethodInsnNode) instruction).owner.equals(BRIDGE)
          && ((MethodInsnNode) instruction).name.equals(BRIDGE_METHOD)) {
        return true;
      }
    }
    return false;
  }

  /** The version that the JVM computes depends on whether there is a static initializer. */
  private static void keepSerialVersion(ClassNode type, byte[] classFile) {
    if ("java/lang/Record".equals(type.superName)) {
      return;
    }
    int access =
        (isInterface(type) ? Opcodes.ACC_PUBLIC : Opcodes.ACC_PRIVATE)
            | Opcodes.ACC_STATIC
            | Opcodes.ACC_FINAL
            | Opcodes.ACC_SYNTHETIC;
    ClassFiles.reader(classFile)
        .accept(
            new SerialVersionUIDAdder(Opcodes.ASM9, null) {
              @Override
              protected void addSVUID(long version) {
                type.visitField(access, "serialVersionUID", "J", null, version);
              }
            },
            0);
  }

  private static void addEmptyMethod(ClassNode type, int access, String name) {
    MethodNode method = new MethodNode(access, name, "()V", null, null);
    method.instructions.add(new InsnNode(Opcodes.RETURN));
    method.maxLocals = 1;
    type.methods.add(method);
  }

  private static boolean isInterface(ClassNode type) {
    return (type.access & Opcodes.ACC_INTERFACE) != 0;
  }
}
