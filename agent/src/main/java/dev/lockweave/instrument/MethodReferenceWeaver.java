package dev.lockweave.instrument;

import dev.lockweave.bytecode.ClassFiles;
import dev.lockweave.instrument.match.LambdaCallSite;
import dev.lockweave.instrument.match.LambdaExpression;
import dev.lockweave.instrument.match.LambdaExpressions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Passes each object that a selected method reference makes to {@link MethodReferenceWrapper}. */
final class MethodReferenceWeaver extends ClassVisitor {
  private static final String WRAP_DESCRIPTOR =
      "(Ljava/lang/Object;Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;)Ljava/lang/Object;";

  private final Type owner;
  private final List<LambdaExpression> references;

  private MethodReferenceWeaver(ClassWriter writer, Type owner, List<LambdaExpression> references) {
    super(Opcodes.ASM9, writer);
    this.owner = owner;
    this.references = references;
  }

  static byte[] weave(byte[] classFile, Set<String> methodIds) {
    List<LambdaExpression> references = new ArrayList<>(LambdaExpressions.in(classFile));
    references.removeIf(
        lambda -> !lambda.isMethodReference() || !methodIds.contains(lambda.method.id));
    ClassReader reader = ClassFiles.reader(classFile);
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(
        new MethodReferenceWeaver(writer, Type.getObjectType(reader.getClassName()), references),
        0);
    return writer.toByteArray();
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String generics, String[] exceptions) {
    return new MethodVisitor(
        Opcodes.ASM9, super.visitMethod(access, name, descriptor, generics, exceptions)) {
      private int extraStack;

      @Override
      public void visitInvokeDynamicInsn(
          String called, String type, Handle bootstrap, Object... arguments) {
        super.visitInvokeDynamicInsn(called, type, bootstrap, arguments);
        LambdaCallSite site = LambdaCallSite.of(called, type, bootstrap, arguments);
        for (LambdaExpression reference : references) {
          if (site != null && reference.isMadeBy(name, descriptor, site)) {
            super.visitLdcInsn(owner);
            super.visitLdcInsn(reference.method.id);
            super.visitLdcInsn(site.typedDescriptor);
            super.visitMethodInsn(
                Opcodes.INVOKESTATIC,
                "java/lang/LockweaveBridge",
                "wrapMethodReference",
                WRAP_DESCRIPTOR,
                false);
            super.visitTypeInsn(Opcodes.CHECKCAST, Type.getReturnType(type).getInternalName());
            extraStack = 3;
            return;
          }
        }
      }

      @Override
      public void visitMaxs(int maxStack, int maxLocals) {
        super.visitMaxs(maxStack + extraStack, maxLocals);
      }
    };
  }
}
