package dev.lockweave.key;

import dev.lockweave.bytecode.ClassIndex;
import dev.lockweave.bytecode.Instruction;
import dev.lockweave.bytecode.MethodCode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** The code that a virtual call runs, where the class of its receiver is chosen at run time. */
final class CallTargets {
  final List<MethodCode> methods = new ArrayList<>();

  /** The instructions that may have created the receiver, if it is a lambda. */
  final List<Instruction> lambdas = new ArrayList<>();

  /** Whether the call may run code that cannot be read, as that of a proxy. */
  boolean hasUnreadableCode;

  private final MethodInsnNode target;
  private final ClassIndex classes;

  /**
   * @param receivers where in the object the receiver comes from
   * @param knownClasses the classes of the values at some paths, in the object that is being judged
   */
  CallTargets(
      Instruction call,
      List<ValuePath> receivers,
      Map<ValuePath, Set<Class<?>>> knownClasses,
      ClassIndex classes) {
    this.target = Objects.requireNonNull(call.call());
    this.classes = classes;
    call.sources(0).stream().filter(each -> each.lambdaBody() != null).forEach(lambdas::add);
    if (!receivers.isEmpty() && knownClasses.keySet().containsAll(receivers)) {
      receivers.stream()
          .flatMap(path -> knownClasses.getOrDefault(path, Collections.emptySet()).stream())
          .distinct()
          .forEach(this::addCodeOf);
    } else if (lambdas.isEmpty()) {
      boolean hasDeclaredCode = addMethodOf(target.owner);
      hasUnreadableCode = !hasDeclaredCode && receivers.isEmpty();
    }
  }

  private void addCodeOf(Class<?> receiver) {
    int lambdaMark = receiver.getName().indexOf("$$Lambda");
    if (lambdaMark > 0) {
      hasUnreadableCode |= !addLambdasOf(receiver.getName().substring(0, lambdaMark));
    } else if (!addMethodOf(Type.getInternalName(receiver))) {
      // A class that was generated at run time counts as its superclass.
      hasUnreadableCode |=
          receiver.getSuperclass() == null
              || !addMethodOf(Type.getInternalName(receiver.getSuperclass()));
    }
  }

  private boolean addMethodOf(String owner) {
    Optional<MethodCode> method = classes.method(owner, target.name, target.desc);
    method.ifPresent(methods::add);
    return method.isPresent();
  }

  /** A lambda does not say which one it is, so each of its class's for this method counts. */
  private boolean addLambdasOf(String className) {
    int before = lambdas.size();
    for (MethodCode method : classes.methodsOf(className.replace('.', '/'))) {
      for (Instruction each : method.instructions()) {
        if (each.opcode() == Opcodes.INVOKEDYNAMIC
            && each.lambdaBody() != null
            && ((InvokeDynamicInsnNode) each.node).name.equals(target.name)) {
          lambdas.add(each);
        }
      }
    }
    return lambdas.size() > before;
  }
}
