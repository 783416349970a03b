package dev.lockweave.adoption;

import dev.lockweave.bytecode.ClassIndex;
import dev.lockweave.bytecode.Instruction;
import dev.lockweave.bytecode.MethodCode;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Checks that an aspect turns a call away only because its lock is busy, or because it has no key.
 * Any other refusal, such as for a missing permission or a cached answer, would go with the aspect.
 */
final class RefusalCheck {
  /** What an aspect throws when it cannot compute a key, which fails under the agent too. */
  private static final Pattern ARGUMENT_CHECK =
      Pattern.compile("java/lang/(IllegalArgument|IllegalState|NullPointer)Exception");

  private final ClassIndex classes;
  private final List<Instruction> visited;
  private final List<Instruction> callsToMethod;
  private final Set<AbstractInsnNode> callsToLock;

  /**
   * @param visited all the instructions of the advice and of the code that it calls
   * @param callsToMethod the calls of {@code proceed}, and those that lead to one
   * @param lockCalls the calls that take a lock or ask about one
   */
  RefusalCheck(
      ClassIndex classes,
      List<Instruction> visited,
      List<Instruction> callsToMethod,
      List<Instruction> lockCalls) {
    this.classes = classes;
    this.visited = visited;
    this.callsToMethod = callsToMethod;
    this.callsToLock =
        lockCalls.stream()
            .flatMap(call -> call.withCallers().stream())
            .map(call -> call.node)
            .collect(Collectors.toSet());
  }

  Optional<String> findOtherRefusal() {
    return Stream.concat(
            callsToMethod.stream()
                .flatMap(call -> call.siblings().stream())
                .filter(this::isBranchThatRefuses),
            visited.stream().filter(this::isThrowInGuard))
        .findFirst()
        .map(at -> "it turns calls away for a reason other than a busy lock, in " + at.method);
  }

  /** The class of a new exception that this throws, unless it only says that there is no key. */
  static Optional<String> refusalThrownBy(Instruction exit) {
    return exit.sources(0).stream()
        .map(Instruction::newClass)
        .filter(type -> type != null && !ARGUMENT_CHECK.matcher(type).matches())
        .findFirst();
  }

  private boolean isBranchThatRefuses(Instruction branch) {
    List<AbstractInsnNode> targets = branch.branchTargets();
    return targets.stream().anyMatch(target -> leadsToMethod(branch.method, target))
        && targets.stream()
            .anyMatch(target -> !leadsToMethod(branch.method, target) && refuses(branch, target))
        && !dependsOnLock(branch, new HashSet<>())
        && !limitsAttempts(branch)
        && branch.allSources().stream().noneMatch(this::isAnnotationAttribute);
  }

  private boolean leadsToMethod(MethodCode method, AbstractInsnNode start) {
    return callsToMethod.stream()
        .anyMatch(call -> call.method.equals(method) && call.runsFrom(start));
  }

  private static boolean refuses(Instruction branch, AbstractInsnNode target) {
    return branch.siblings().stream()
        .filter(exit -> exit.isExit() && exit.runsFrom(target))
        .anyMatch(exit -> exit.opcode() != Opcodes.ATHROW || !throwsArgumentCheck(exit));
  }

  private static boolean throwsArgumentCheck(Instruction exit) {
    return exit.sources(0).stream()
        .allMatch(it -> ARGUMENT_CHECK.matcher(String.valueOf(it.newClass())).matches());
  }

  /** A guard is a method without a result, which is always called before the advised method. */
  private boolean isThrowInGuard(Instruction exit) {
    if (exit.opcode() != Opcodes.ATHROW || !refusalThrownBy(exit).isPresent()) {
      return false;
    }
    for (Instruction call : exit.withCallers()) {
      if (callsToLock.contains(call.node) || !call.method.node.desc.endsWith("V")) {
        return false;
      } else if (call.caller != null && alwaysPrecedesMethod(call.caller)) {
        return !callsToLock.contains(call.caller.node)
            && !dependsOnLock(call.caller, new HashSet<>());
      }
    }
    return false;
  }

  private boolean alwaysPrecedesMethod(Instruction call) {
    MethodCode method = call.method;
    AbstractInsnNode entry = method.node.instructions.getFirst();
    return callsToMethod.stream()
        .filter(later -> later.method.equals(method) && !later.isSame(call))
        .anyMatch(
            later ->
                later.runsFrom(call.node) && !method.reaches(entry, later.node, call.node, true));
  }

  /** Whether an operand is a lock's answer, or is worked out from one. */
  private boolean dependsOnLock(Instruction user, Set<AbstractInsnNode> seen) {
    if (!seen.add(user.node)) {
      return false;
    }
    for (Instruction source : user.allSources()) {
      boolean isDerived = source.call() != null || source.opcode() == Opcodes.GETFIELD;
      if (callsToLock.contains(source.node)
          || (isDerived && dependsOnLock(source, seen))
          || (source.constant() != null && isFlagFromLock(source, user, seen))) {
        return true;
      }
    }
    return false;
  }

  /** The compiler makes {@code boolean locked = answer != null && answer} a choice of constants. */
  private boolean isFlagFromLock(Instruction flag, Instruction user, Set<AbstractInsnNode> seen) {
    return flag.method.equals(user.method)
        && flag.siblings().stream()
            .filter(branch -> branch.branchTargets().stream().anyMatch(flag::runsFrom))
            .filter(branch -> branch.branchTargets().stream().allMatch(user::runsFrom))
            .anyMatch(branch -> dependsOnLock(branch, seen));
  }

  /** The end of a loop that tries for the lock. */
  private boolean limitsAttempts(Instruction branch) {
    return branch.siblings().stream()
        .filter(call -> callsToLock.contains(call.node))
        .anyMatch(call -> call.runsFrom(branch.node) && branch.runsFrom(call.node));
  }

  /** Such as {@code failFast}, by which an annotation chooses the answer to a busy caller. */
  private boolean isAnnotationAttribute(Instruction value) {
    MethodInsnNode call = value.call();
    return call != null && classes.isSubtype(call.owner, "java/lang/annotation/Annotation");
  }
}
