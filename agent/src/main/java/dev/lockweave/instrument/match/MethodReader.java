package dev.lockweave.instrument.match;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Collects what matching needs to know about one method of a class file. */
final class MethodReader extends MethodVisitor {
  final String owner;
  final int access;
  final String name;
  final String descriptor;
  final Map<String, Map<String, Object>> annotations = new LinkedHashMap<>();
  final List<Map<String, Map<String, Object>>> parameterAnnotations = new ArrayList<>(0);

  /** The methods that it calls, each with the binary name of its class. */
  final List<Handle> calls = new ArrayList<>();

  /** In code order. A compiler may copy a site, as it does in a {@code finally} block. */
  final Set<LambdaCallSite> lambdaSites = new LinkedHashSet<>();

  private final String id;
  private final List<String> parameterNames = new ArrayList<>();
  private final Map<Integer, String> variableNames = new HashMap<>();
  private final Map<Integer, Integer> variableStarts = new HashMap<>();
  private final Map<Label, Integer> labelOrder = new HashMap<>();
  private boolean isWoven;

  MethodReader(String owner, int access, String name, String descriptor) {
    super(Opcodes.ASM9);
    this.owner = owner;
    this.access = access;
    this.name = name;
    this.descriptor = descriptor;
    this.id = MethodDeclaration.id(owner, name, descriptor);
  }

  @Override
  public void visitParameter(@Nullable String parameter, int modifiers) {
    if (parameter != null) {
      parameterNames.add(parameter);
    }
  }

  @Override
  public AnnotationVisitor visitAnnotation(String type, boolean visible) {
    return readAnnotation(type, annotations);
  }

  @Override
  public AnnotationVisitor visitParameterAnnotation(int position, String type, boolean visible) {
    while (parameterAnnotations.size() <= position) {
      parameterAnnotations.add(new LinkedHashMap<>());
    }
    return readAnnotation(type, parameterAnnotations.get(position));
  }

  private static AnnotationVisitor readAnnotation(
      String type, Map<String, Map<String, Object>> into) {
    Map<String, Object> attributes = new LinkedHashMap<>();
    into.put(Type.getType(type).getClassName(), attributes);
    return new AnnotationValues(attributes::put);
  }

  @Override
  public void visitMethodInsn(
      int opcode, String type, String called, String calledDescriptor, boolean onInterface) {
    int kind = opcode == Opcodes.INVOKESTATIC ? Opcodes.H_INVOKESTATIC : Opcodes.H_INVOKEVIRTUAL;
    calls.add(new Handle(kind, type.replace('/', '.'), called, calledDescriptor, onInterface));
  }

  @Override
  public void visitInvokeDynamicInsn(
      String called, String calledDescriptor, Handle bootstrap, Object... arguments) {
    LambdaCallSite site = LambdaCallSite.of(called, calledDescriptor, bootstrap, arguments);
    if (site != null) {
      lambdaSites.add(site);
    }
  }

  @Override
  public void visitLdcInsn(Object constant) {
    isWoven |= id.equals(constant);
  }

  @Override
  public void visitLabel(Label label) {
    labelOrder.put(label, labelOrder.size());
  }

  /** An optimiser may reuse an argument's slot, so the variable that starts first is taken. */
  @Override
  public void visitLocalVariable(
      String variable, String type, String generics, Label start, Label end, int slot) {
    int position = labelOrder.getOrDefault(start, Integer.MAX_VALUE);
    if (position < variableStarts.getOrDefault(slot, Integer.MAX_VALUE)) {
      variableStarts.put(slot, position);
      variableNames.put(slot, variable);
    }
  }

  String id() {
    return id;
  }

  /** Whether it has the agent's advice already, which passes the method's id as a constant. */
  boolean isWoven() {
    return isWoven;
  }

  boolean isStatic() {
    return Modifier.isStatic(access);
  }

  boolean isSynthetic() {
    return (access & Opcodes.ACC_SYNTHETIC) != 0;
  }

  int parameterCount() {
    return Type.getArgumentCount(descriptor);
  }

  /** The method that a bridge calls, or null if this is not a bridge. */
  @Nullable Handle bridgeTarget() {
    Handle target = null;
    if ((access & Opcodes.ACC_BRIDGE) != 0) {
      for (Handle call : calls) {
        if (call.getTag() != Opcodes.H_INVOKESTATIC
            && KotlinFunctions.unmangled(call.getName()).equals(KotlinFunctions.unmangled(name))
            && Type.getArgumentCount(call.getDesc()) == parameterCount()) {
          target = call;
        }
      }
    }
    return target;
  }

  /** Whether it was compiled with {@code -parameters}. */
  boolean hasNamesForReflection() {
    return parameterNames.size() == parameterCount();
  }

  /** The names of all its parameters, or none if they were compiled out. */
  List<String> parameterNames() {
    if (hasNamesForReflection()) {
      return Collections.unmodifiableList(parameterNames);
    }
    List<String> names = new ArrayList<>();
    int slot = firstArgumentSlot();
    for (Type type : Type.getArgumentTypes(descriptor)) {
      String variable = variableNames.get(slot);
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
    int usual = isStatic() ? 0 : 1;
    int pastArguments = usual + (Type.getArgumentsAndReturnSizes(descriptor) >> 2) - 1;
    return variableNames.keySet().stream()
        .filter(slot -> slot >= usual)
        .min(Integer::compare)
        .filter(lowest -> lowest >= pastArguments)
        .orElse(usual);
  }
}
