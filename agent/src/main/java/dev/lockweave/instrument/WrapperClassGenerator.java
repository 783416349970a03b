package dev.lockweave.instrument;

import dev.lockweave.instrument.match.MethodDeclaration;
import java.io.Serializable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Generates the class of a {@link MethodReferenceWrapper}. It has the reference's interfaces, and
 * each of their methods calls one woven method, which calls the reference.
 */
final class WrapperClassGenerator {
  static final String WOVEN_METHOD = "methodReference";
  static final String FIELD = "reference";
  private static final Type OBJECT = Type.getType(Object.class);
  private static final AtomicInteger COUNT = new AtomicInteger();

  private final ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
  private final String internalName;

  private WrapperClassGenerator(String className) {
    this.internalName = className.replace('.', '/');
  }

  /**
   * The class goes in the owner's package, because an interface or an argument may not be public.
   */
  static Class<?> define(Class<?> lambdaClass, Class<?> owner, String typedDescriptor)
      throws ReflectiveOperationException {
    String name = LoadedClasses.nameInFile(owner) + "$$Lambda$Lockweave$" + COUNT.incrementAndGet();
    byte[] plain = new WrapperClassGenerator(name).generate(lambdaClass, typedDescriptor);
    String wovenId = MethodDeclaration.id(name, WOVEN_METHOD, typedDescriptor);
    return ClassDefiner.defineBeside(
        owner, name, AdviceWeaver.weave(plain, Collections.singleton(wovenId)));
  }

  private byte[] generate(Class<?> lambdaClass, String typedDescriptor)
      throws NoSuchMethodException {
    String[] interfaces =
        Arrays.stream(lambdaClass.getInterfaces())
            .map(Type::getInternalName)
            .toArray(String[]::new);
    writer.visit(
        Opcodes.V1_8,
        Opcodes.ACC_FINAL | Opcodes.ACC_SYNTHETIC,
        internalName,
        null,
        OBJECT.getInternalName(),
        interfaces);
    writer.visitField(
        Opcodes.ACC_PRIVATE | Opcodes.ACC_FINAL, FIELD, OBJECT.getDescriptor(), null, null);
    addConstructor();
    List<Method> implemented = new ArrayList<>(Arrays.asList(lambdaClass.getDeclaredMethods()));
    implemented.removeIf(method -> !Modifier.isPublic(method.getModifiers()));
    addWovenMethod(typedDescriptor, lambdaClass, implemented);
    for (Method method : implemented) {
      String descriptor = Type.getMethodDescriptor(method);
      MethodVisitor code = begin(Opcodes.ACC_PUBLIC, method.getName(), descriptor);
      loadArguments(code, descriptor, typedDescriptor);
      code.visitMethodInsn(
          Opcodes.INVOKESPECIAL, internalName, WOVEN_METHOD, typedDescriptor, false);
      returnResult(code, descriptor, typedDescriptor);
    }
    if (Serializable.class.isAssignableFrom(lambdaClass)) {
      // The reference is written as it would be without the agent, and is wrapped again when read.
      MethodVisitor code = begin(Opcodes.ACC_PRIVATE, "writeReplace", "()Ljava/lang/Object;");
      code.visitFieldInsn(Opcodes.GETFIELD, internalName, FIELD, OBJECT.getDescriptor());
      code.visitInsn(Opcodes.ARETURN);
      code.visitMaxs(0, 0);
    }
    return writer.toByteArray();
  }

  /** Calls through whichever of the interfaces has the method: the others may be markers. */
  private void addWovenMethod(
      String typedDescriptor, Class<?> lambdaClass, List<Method> implemented)
      throws NoSuchMethodException {
    for (Class<?> type : lambdaClass.getInterfaces()) {
      for (Method declared : type.getMethods()) {
        if (Modifier.isAbstract(declared.getModifiers())
            && implemented.stream()
                .anyMatch(
                    method ->
                        method.getName().equals(declared.getName())
                            && Type.getMethodDescriptor(method)
                                .equals(Type.getMethodDescriptor(declared)))) {
          addWovenMethod(typedDescriptor, declared, type);
          return;
        }
      }
    }
    throw new NoSuchMethodException(lambdaClass.getName() + " implements no abstract method.");
  }

  private void addConstructor() {
    MethodVisitor code = begin(0, "<init>", "(Ljava/lang/Object;)V");
    code.visitMethodInsn(Opcodes.INVOKESPECIAL, OBJECT.getInternalName(), "<init>", "()V", false);
    code.visitVarInsn(Opcodes.ALOAD, 0);
    code.visitVarInsn(Opcodes.ALOAD, 1);
    code.visitFieldInsn(Opcodes.PUTFIELD, internalName, FIELD, OBJECT.getDescriptor());
    code.visitInsn(Opcodes.RETURN);
    code.visitMaxs(0, 0);
  }

  private void addWovenMethod(String typedDescriptor, Method called, Class<?> via) {
    String descriptor = Type.getMethodDescriptor(called);
    MethodVisitor code = begin(Opcodes.ACC_PRIVATE, WOVEN_METHOD, typedDescriptor);
    code.visitFieldInsn(Opcodes.GETFIELD, internalName, FIELD, OBJECT.getDescriptor());
    code.visitTypeInsn(Opcodes.CHECKCAST, Type.getInternalName(via));
    loadArguments(code, typedDescriptor, descriptor);
    code.visitMethodInsn(
        Opcodes.INVOKEINTERFACE, Type.getInternalName(via), called.getName(), descriptor, true);
    returnResult(code, typedDescriptor, descriptor);
  }

  /** Starts a method with {@code this} on the stack. */
  private MethodVisitor begin(int access, String name, String descriptor) {
    MethodVisitor code = writer.visitMethod(access, name, descriptor, null, null);
    code.visitCode();
    code.visitVarInsn(Opcodes.ALOAD, 0);
    return code;
  }

  private static void loadArguments(MethodVisitor code, String own, String called) {
    Type[] given = Type.getArgumentTypes(own);
    Type[] wanted = Type.getArgumentTypes(called);
    int slot = 1;
    for (int i = 0; i < given.length; i++) {
      code.visitVarInsn(given[i].getOpcode(Opcodes.ILOAD), slot);
      cast(code, given[i], wanted[i]);
      slot += given[i].getSize();
    }
  }

  private static void returnResult(MethodVisitor code, String own, String called) {
    Type returned = Type.getReturnType(own);
    cast(code, Type.getReturnType(called), returned);
    code.visitInsn(returned.getOpcode(Opcodes.IRETURN));
    code.visitMaxs(0, 0);
  }

  private static void cast(MethodVisitor code, Type from, Type to) {
    if (!from.equals(to)) {
      code.visitTypeInsn(Opcodes.CHECKCAST, to.getInternalName());
    }
  }
}
