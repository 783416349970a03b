package dev.lockweave.instrument;

import dev.lockweave.instrument.match.LambdaExpression;
import dev.lockweave.instrument.match.MethodDeclaration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.bytebuddy.ClassFileVersion;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.scaffold.InstrumentedType;
import net.bytebuddy.dynamic.scaffold.TypeInitializer;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.implementation.Implementation.Context.FrameGeneration;
import net.bytebuddy.implementation.auxiliary.AuxiliaryType;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import net.bytebuddy.pool.TypePool;
import net.bytebuddy.utility.OpenedClassReader;

/**
 * Weaves advice into the methods of a class file. It adds no member, so it also works for classes
 * that are loaded. Types are described by their names alone, so no other class has to be present.
 */
public final class AdviceWeaver extends ClassVisitor {
  private static final Advice LOCK_ADVICE = Advice.to(LockAdvice.class);

  /** In the order of ASM's {@link Type#getSort}. */
  private static final Class<?>[] PRIMITIVES = {
    void.class,
    boolean.class,
    char.class,
    byte.class,
    short.class,
    int.class,
    float.class,
    long.class,
    double.class
  };

  private final Map<String, Advice> adviceByMethod;
  private final TypeDescription owner;
  private final Implementation.Context context;

  private AdviceWeaver(ClassWriter writer, ClassReader reader, Map<String, Advice> adviceByMethod) {
    super(Opcodes.ASM9, writer);
    this.adviceByMethod = adviceByMethod;
    this.owner = describe(Type.getObjectType(reader.getClassName()));
    ClassFileVersion version = ClassFileVersion.ofMinorMajor(reader.readUnsignedShort(6));
    this.context =
        Implementation.Context.Disabled.Factory.INSTANCE.make(
            owner,
            new AuxiliaryType.NamingStrategy.Suffixing("unused"),
            TypeInitializer.None.INSTANCE,
            version,
            version,
            version.isAtLeast(ClassFileVersion.JAVA_V6)
                ? FrameGeneration.EXPAND
                : FrameGeneration.DISABLED);
  }

  /**
   * Weaves {@link LockAdvice} into methods, and wraps method references. Throws a {@link
   * RuntimeException} that says why if that cannot be done.
   *
   * @param methodIds {@link MethodDeclaration#id}s of method references and of methods with a body
   */
  public static byte[] weave(byte[] classFile, Set<String> methodIds) {
    Map<String, Advice> adviceByMethod = new HashMap<>();
    methodIds.forEach(id -> adviceByMethod.put(id, LOCK_ADVICE));
    boolean hasReferences = methodIds.stream().anyMatch(LambdaExpression::isReferenceId);
    return weave(
        hasReferences ? MethodReferenceWeaver.weave(classFile, methodIds) : classFile,
        adviceByMethod);
  }

  /** Weaves any advice into the methods with these {@link MethodDeclaration#id}s. */
  public static byte[] weave(byte[] classFile, Map<String, Advice> adviceByMethod) {
    ClassReader reader = OpenedClassReader.of(classFile, true);
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(new AdviceWeaver(writer, reader, adviceByMethod), ClassReader.EXPAND_FRAMES);
    return writer.toByteArray();
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String generics, String[] exceptions) {
    MethodVisitor plain = super.visitMethod(access, name, descriptor, generics, exceptions);
    Advice advice = adviceByMethod.get(MethodDeclaration.id(owner.getName(), name, descriptor));
    if (advice == null) {
      return plain;
    }
    List<TypeDescription.Generic> parameters = new ArrayList<>();
    for (Type parameter : Type.getArgumentTypes(descriptor)) {
      parameters.add(describe(parameter).asGenericType());
    }
    TypeDescription.Generic returned = describe(Type.getReturnType(descriptor)).asGenericType();
    MethodDescription method =
        new MethodDescription.Latent(
            owner, new MethodDescription.Token(name, access, returned, parameters));
    return advice.wrap(
        owner, method, plain, context, TypePool.Empty.INSTANCE, 0, ClassReader.EXPAND_FRAMES);
  }

  private static TypeDescription describe(Type type) {
    if (type.getSort() == Type.ARRAY) {
      return TypeDescription.ArrayProjection.of(
          describe(type.getElementType()), type.getDimensions());
    }
    if (type.getSort() != Type.OBJECT) {
      return TypeDescription.ForLoadedType.of(PRIMITIVES[type.getSort()]);
    }
    TypeDescription object = TypeDescription.ForLoadedType.of(Object.class);
    return type.getClassName().equals(object.getName())
        ? object
        : InstrumentedType.Default.of(
            type.getClassName(), object.asGenericType(), Opcodes.ACC_PUBLIC);
  }
}
