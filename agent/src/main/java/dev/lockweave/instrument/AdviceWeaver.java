package dev.lockweave.instrument;

import dev.lockweave.bytecode.ClassFiles;
import dev.lockweave.instrument.match.LambdaExpression;
import dev.lockweave.instrument.match.MethodDeclaration;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodNode;

/**
 * Weaves advice into the methods of a class file. It adds no member, so it also works for classes
 * that are loaded, and it needs no other class to be present.
 *
 * <p>The advice is written with ASM. Byte Buddy's {@code Advice} would load some 500 classes before
 * the application's {@code main}, and takes several times as long for each method.
 */
public final class AdviceWeaver extends ClassVisitor {

  /** Changes the code of one method. */
  interface MethodRewriter {
    /**
     * @param owner the internal name of the method's class
     * @param version the major version of the class file
     */
    void rewrite(String owner, int version, MethodNode method);
  }

  private final Set<String> methodIds;
  private final MethodRewriter rewriter;
  private final String owner;
  private final int version;

  private AdviceWeaver(
      ClassWriter writer, ClassReader reader, Set<String> methodIds, MethodRewriter rewriter) {
    super(Opcodes.ASM9, writer);
    this.methodIds = methodIds;
    this.rewriter = rewriter;
    this.owner = reader.getClassName();
    this.version = reader.readUnsignedShort(6);
  }

  /**
   * Weaves {@link LockAdvice} into methods, and wraps method references. Throws a {@link
   * RuntimeException} that says why if that cannot be done.
   *
   * @param methodIds {@link MethodDeclaration#id}s of method references and of methods with a body
   */
  public static byte[] weave(byte[] classFile, Set<String> methodIds) {
    boolean hasReferences = methodIds.stream().anyMatch(LambdaExpression::isReferenceId);
    return weave(
        hasReferences ? MethodReferenceWeaver.weave(classFile, methodIds) : classFile,
        methodIds,
        LockAdvice::addTo);
  }

  static byte[] weave(byte[] classFile, Set<String> methodIds, MethodRewriter rewriter) {
    ClassReader reader = ClassFiles.reader(classFile);
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(new AdviceWeaver(writer, reader, methodIds, rewriter), ClassReader.EXPAND_FRAMES);
    return writer.toByteArray();
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String generics, String[] exceptions) {
    MethodVisitor output = super.visitMethod(access, name, descriptor, generics, exceptions);
    if ((access & (Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE)) != 0
        || !methodIds.contains(MethodDeclaration.id(owner.replace('/', '.'), name, descriptor))) {
      return output;
    }
    return new MethodNode(Opcodes.ASM9, access, name, descriptor, generics, exceptions) {
      @Override
      public void visitEnd() {
        rewriter.rewrite(owner, version, this);
        accept(output);
      }
    };
  }
}
