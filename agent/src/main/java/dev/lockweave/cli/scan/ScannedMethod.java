package dev.lockweave.cli.scan;

import dev.lockweave.bytecode.ClassIndex;
import dev.lockweave.bytecode.MethodCode;
import dev.lockweave.cli.application.ApplicationClasses;
import dev.lockweave.cli.application.ClassFile;
import dev.lockweave.instrument.match.ClassDeclaration;
import dev.lockweave.instrument.match.MethodDeclaration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.Frame;

/** One method of the application, with its code. */
final class ScannedMethod {
  final ClassNode owner;
  final MethodNode node;
  final ClassIndex classIndex;
  private final Type[] types;
  private final List<String> names;

  /** For a method whose arguments do not matter. */
  ScannedMethod(ClassNode owner, MethodNode node, ClassIndex classIndex) {
    this(owner, node, Collections.emptyList(), classIndex);
  }

  ScannedMethod(ClassNode owner, MethodNode node, List<String> names, ClassIndex classIndex) {
    this.names = names;
    this.owner = owner;
    this.node = node;
    this.classIndex = classIndex;
    this.types = Type.getArgumentTypes(node.desc);
  }

  /** The methods that a rule can select, or that hold a lambda's code. */
  static List<ScannedMethod> allIn(ClassFile file, ClassIndex classIndex) {
    ClassNode type = file.tree();
    Map<String, List<String>> names = new HashMap<>();
    for (MethodDeclaration method : ClassDeclaration.read(file.bytes()).methods) {
      names.put(method.name + method.descriptor, method.argumentNames);
    }
    List<ScannedMethod> methods = new ArrayList<>();
    for (MethodNode node : type.methods) {
      List<String> arguments = names.get(node.name + node.desc);
      if (arguments != null && (node.access & (Opcodes.ACC_BRIDGE | Opcodes.ACC_NATIVE)) == 0) {
        methods.add(new ScannedMethod(type, node, arguments, classIndex));
      }
    }
    return methods;
  }

  static ScannedMethod of(MethodCode code, ApplicationClasses application) {
    ClassFile file = Objects.requireNonNull(application.find(code.owner.name));
    List<String> names =
        ClassDeclaration.read(file.bytes()).methods.stream()
            .filter(one -> one.name.equals(code.node.name) && one.descriptor.equals(code.node.desc))
            .findFirst()
            .map(declared -> declared.argumentNames)
            .orElse(Collections.emptyList());
    return new ScannedMethod(code.owner, code.node, names, application.index());
  }

  static String className(String internalName) {
    return internalName.replace('/', '.');
  }

  static String simpleName(Type type) {
    return type.getClassName().substring(type.getClassName().lastIndexOf('.') + 1);
  }

  boolean is(int modifier) {
    return (node.access & modifier) != 0;
  }

  /** A rule's {@code method} for this overload alone. */
  String pattern() {
    return patternIn(owner.name);
  }

  /** As {@link #pattern}, for the instances of one class that has or inherits it. */
  String patternIn(String subclass) {
    long overloads = owner.methods.stream().filter(other -> other.name.equals(node.name)).count();
    StringJoiner parameters = new StringJoiner(", ", "(", ")");
    for (Type type : types) {
      parameters.add(
          overloads > 1
              ? type.getClassName().replaceAll("^java\\.lang\\.(?=\\p{Lu})", "")
              : simpleName(type));
    }
    return className(subclass) + "#" + node.name + parameters;
  }

  /** As in the source, with the names by which a key can reach the arguments. */
  String signature() {
    StringJoiner parameters = new StringJoiner(", ", "(", ")");
    for (int i = 0; i < types.length; i++) {
      parameters.add(simpleName(types[i]) + " " + argument(i));
    }
    String modifier = is(Opcodes.ACC_STATIC) ? "static " : "";
    return modifier + simpleName(Type.getReturnType(node.desc)) + " " + node.name + parameters;
  }

  String argumentIn(int slot) {
    int position = 0;
    while (slotOf(position) < slot) {
      position++;
    }
    return argument(position);
  }

  String argument(int position) {
    return position < names.size() ? names.get(position) : "args[" + position + "]";
  }

  private int slotOf(int position) {
    int slot = is(Opcodes.ACC_STATIC) ? 0 : 1;
    for (int i = 0; i < position; i++) {
      slot += types[i].getSize();
    }
    return slot;
  }

  /** Qualified by the declaring class, so that every subclass gives a field the same name. */
  String fieldName(FieldInsnNode field) {
    String declaring =
        classIndex.hierarchy(field.owner).stream()
            .filter(type -> type.fields.stream().anyMatch(own -> own.name.equals(field.name)))
            .map(type -> type.name)
            .findFirst()
            .orElse(field.owner);
    return className(declaring) + "." + field.name;
  }

  boolean has(Predicate<AbstractInsnNode> wanted) {
    for (AbstractInsnNode instruction : node.instructions) {
      if (wanted.test(instruction)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Visits the wanted calls, or instructions of one operand, with where their operands are from.
   */
  void forEachWithOperands(
      Predicate<AbstractInsnNode> wanted, BiConsumer<AbstractInsnNode, List<ValueOrigin>> visit) {
    if (!has(wanted)) {
      return;
    }
    Frame<ValueOrigin>[] frames;
    try {
      frames = new Analyzer<>(new OriginInterpreter(this)).analyze(owner.name, node);
    } catch (AnalyzerException e) {
      throw new IllegalArgumentException(pattern() + " has invalid code", e);
    }
    for (int i = 0; i < frames.length; i++) {
      AbstractInsnNode instruction = node.instructions.get(i);
      if (frames[i] != null && wanted.test(instruction)) {
        visit.accept(instruction, operands(instruction, frames[i]));
      }
    }
  }

  private static List<ValueOrigin> operands(
      AbstractInsnNode instruction, Frame<ValueOrigin> frame) {
    int count = 1;
    if (instruction instanceof MethodInsnNode) {
      count = Type.getArgumentCount(((MethodInsnNode) instruction).desc);
      count += instruction.getOpcode() == Opcodes.INVOKESTATIC ? 0 : 1;
    }
    List<ValueOrigin> operands = new ArrayList<>();
    for (int i = frame.getStackSize() - count; i < frame.getStackSize(); i++) {
      operands.add(frame.getStack(i));
    }
    return operands;
  }
}
