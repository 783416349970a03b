package dev.lockweave.instrument.match;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import net.bytebuddy.jar.asm.AnnotationVisitor;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/** Reads the methods of a class file, without its constructors and initializer. */
public final class MethodDeclarations extends ClassVisitor {
  private final List<MethodDeclaration> methods = new ArrayList<>();
  private final String owner;

  private MethodDeclarations(String owner) {
    super(Opcodes.ASM9);
    this.owner = owner;
  }

  public static List<MethodDeclaration> in(byte[] classFile) {
    ClassReader reader = ClassHeader.reader(classFile);
    MethodDeclarations found = new MethodDeclarations(reader.getClassName().replace('/', '.'));
    reader.accept(found, ClassReader.SKIP_FRAMES);
    return found.methods;
  }

  @Override
  public @Nullable MethodVisitor visitMethod(
      int access, String name, String descriptor, String generics, String[] exceptions) {
    return name.startsWith("<") ? null : new Reader(access, name, descriptor);
  }

  private final class Reader extends MethodVisitor {
    private final int access;
    private final String name;
    private final String descriptor;
    private final List<String> parameters = new ArrayList<>();
    private final Map<Integer, String> variables = new HashMap<>();
    private final Map<String, Map<String, Object>> annotations = new LinkedHashMap<>();
    private final List<Map<String, Map<String, Object>>> parameterAnnotations = new ArrayList<>(0);
    private final Map<Label, Integer> labels = new HashMap<>();
    private final Map<Integer, Integer> variableStarts = new HashMap<>();
    private @Nullable String bridgesTo;

    Reader(int access, String name, String descriptor) {
      super(Opcodes.ASM9);
      this.access = access;
      this.name = name;
      this.descriptor = descriptor;
    }

    @Override
    public void visitParameter(@Nullable String parameter, int modifiers) {
      if (parameter != null) {
        parameters.add(parameter);
      }
    }

    @Override
    public AnnotationVisitor visitAnnotation(String type, boolean visible) {
      Map<String, Object> attributes = new LinkedHashMap<>();
      annotations.put(Type.getType(type).getClassName(), attributes);
      return new AnnotationValues(attributes::put);
    }

    @Override
    public AnnotationVisitor visitParameterAnnotation(int position, String type, boolean visible) {
      while (parameterAnnotations.size() <= position) {
        parameterAnnotations.add(new LinkedHashMap<>());
      }
      Map<String, Object> attributes = new LinkedHashMap<>();
      parameterAnnotations.get(position).put(Type.getType(type).getClassName(), attributes);
      return new AnnotationValues(attributes::put);
    }

    @Override
    public void visitMethodInsn(
        int opcode, String type, String called, String calledDescriptor, boolean onInterface) {
      if ((access & Opcodes.ACC_BRIDGE) != 0
          && opcode != Opcodes.INVOKESTATIC
          && called.equals(name)
          && Type.getArgumentCount(calledDescriptor) == Type.getArgumentCount(descriptor)) {
        bridgesTo = calledDescriptor;
      }
    }

    @Override
    public void visitLabel(Label label) {
      labels.put(label, labels.size());
    }

    /** An optimiser may reuse an argument's slot, so the variable that starts first is taken. */
    @Override
    public void visitLocalVariable(
        String variable, String type, String generics, Label start, Label end, int slot) {
      int position = labels.getOrDefault(start, Integer.MAX_VALUE);
      if (position < variableStarts.getOrDefault(slot, Integer.MAX_VALUE)) {
        variableStarts.put(slot, position);
        variables.put(slot, variable);
      }
    }

    @Override
    public void visitEnd() {
      methods.add(
          new MethodDeclaration(
              owner,
              name,
              descriptor,
              access,
              names(),
              annotations,
              parameterAnnotations,
              bridgesTo));
    }

    private List<String> names() {
      Type[] types = Type.getArgumentTypes(descriptor);
      if (parameters.size() == types.length) {
        return Collections.unmodifiableList(parameters);
      }
      List<String> names = new ArrayList<>();
      int slot = firstArgumentSlot();
      for (Type type : types) {
        String variable = variables.get(slot);
        if (variable == null) {
          return Collections.emptyList();
        }
        names.add(variable);
        slot += type.getSize();
      }
      return Collections.unmodifiableList(names);
    }

    /** Another agent's advice copies the arguments to later slots, and the names move with them. */
    private int firstArgumentSlot() {
      int usual = Modifier.isStatic(access) ? 0 : 1;
      int pastArguments = usual + (Type.getArgumentsAndReturnSizes(descriptor) >> 2) - 1;
      return variables.keySet().stream()
          .filter(slot -> slot >= usual)
          .min(Integer::compare)
          .filter(lowest -> lowest >= pastArguments)
          .orElse(usual);
    }
  }
}
