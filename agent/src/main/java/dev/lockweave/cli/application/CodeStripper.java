package dev.lockweave.cli.application;

import java.util.Arrays;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.signature.SignatureReader;
import org.objectweb.asm.signature.SignatureVisitor;

/**
 * Copies a class for {@link StrippedClassLoader}, without its code, and with a class file version
 * that any JVM accepts.
 */
final class CodeStripper extends ClassVisitor {
  private static final Pattern CLASS = Pattern.compile("L([^;<:]+/[^;<:]+)[;<]");

  private final StrippedClassLoader loader;

  CodeStripper(ClassVisitor out, StrippedClassLoader loader) {
    super(Opcodes.ASM9, out);
    this.loader = loader;
  }

  @Override
  public void visit(
      int version,
      int access,
      String name,
      @Nullable String signature,
      String parent,
      String[] interfaces) {
    boolean hasParent = loader.isAvailable(parent);
    // An abstract type has the methods of its interfaces without declaring them.
    loader.recordSupertypes(
        name, parent, (access & Opcodes.ACC_ABSTRACT) != 0 ? interfaces : new String[0]);
    String superclass = hasParent ? parent : "java/lang/Object";
    String[] present = Arrays.stream(interfaces).filter(loader::isAvailable).toArray(String[]::new);
    super.visit(
        Math.min(version & 0xffff, Opcodes.V1_8),
        access,
        name,
        signature == null || areAllAvailable(signature)
            ? signature
            : erased(signature, superclass, present),
        superclass,
        present);
  }

  /** Keeps the type parameters, which other signatures refer to, and drops the absent types. */
  private static String erased(String signature, String superclass, String[] interfaces) {
    StringJoiner parameters = new StringJoiner("", "<", ">").setEmptyValue("");
    new SignatureReader(signature)
        .accept(
            new SignatureVisitor(Opcodes.ASM9) {
              @Override
              public void visitFormalTypeParameter(String name) {
                parameters.add(name + ":Ljava/lang/Object;");
              }
            });
    StringBuilder erased = new StringBuilder(parameters + "L" + superclass + ";");
    Arrays.stream(interfaces).forEach(name -> erased.append('L').append(name).append(';'));
    return erased.toString();
  }

  @Override
  public FieldVisitor visitField(
      int access,
      String name,
      String descriptor,
      @Nullable String signature,
      @Nullable Object value) {
    areAllAvailable(descriptor);
    return super.visitField(access, name, descriptor, signature(signature), value);
  }

  @Override
  public @Nullable MethodVisitor visitMethod(
      int access, String name, String descriptor, @Nullable String signature, String[] exceptions) {
    if (name.equals("<clinit>")) {
      return null;
    }
    areAllAvailable(descriptor);
    MethodVisitor method = super.visitMethod(access, name, descriptor, signature(signature), null);
    if ((access & (Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE)) == 0) {
      method.visitCode();
      method.visitInsn(Opcodes.ACONST_NULL);
      method.visitInsn(Opcodes.ATHROW);
      method.visitMaxs(0, 0);
    }
    return null;
  }

  /** Reflection refuses a signature that gives type arguments to an empty interface. */
  private @Nullable String signature(@Nullable String signature) {
    return signature != null && areAllAvailable(signature) ? signature : null;
  }

  private boolean areAllAvailable(String types) {
    boolean all = true;
    for (Matcher type = CLASS.matcher(types); type.find(); ) {
      all &= loader.isAvailable(type.group(1));
    }
    return all;
  }
}
