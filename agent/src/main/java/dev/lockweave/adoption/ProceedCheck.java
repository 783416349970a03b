package dev.lockweave.adoption;

import dev.lockweave.bytecode.AnnotationNodes;
import dev.lockweave.bytecode.ClassIndex;
import dev.lockweave.bytecode.Instruction;
import dev.lockweave.bytecode.MethodCode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/**
 * Checks that an aspect runs the advised method as a direct caller would: once, with the same
 * arguments, inside nothing but the lock, and passing on its result or exception.
 */
final class ProceedCheck {
  /** Annotations that make a bean, or document it, without wrapping its calls in anything. */
  private static final Pattern PLAIN_ANNOTATION =
      Pattern.compile(
          "Component|Service|Named|Primary|Lazy|Order|Role|Conditional\\w*|Deprecated|Metadata"
              + "|Generated|FunctionalInterface|Nullable|No[nt][Nn]ull|NullMarked");

  private final ClassIndex classes;
  private final AspectCollaborators collaborators;
  private final Set<Object> inCallbacks = new HashSet<>();
  private final Set<Object> checked = new HashSet<>();
  private final List<Instruction> callsToMethod = new ArrayList<>();

  ProceedCheck(ClassIndex classes, AspectCollaborators collaborators) {
    this.classes = classes;
    this.collaborators = collaborators;
  }

  /** Looks at the call of {@code proceed}, and at each call that leads to it from the advice. */
  Optional<String> findExtraWork(Instruction proceed) {
    List<Instruction> chain = proceed.withCallers();
    Object place = proceed.calls(LibraryCalls.PROCEED) ? proceed.node : "a method reference";
    if (chain.stream().anyMatch(call -> call.call() == null)) {
      // A callback is only being created here. It is checked where it is called.
      inCallbacks.add(place);
      return Optional.empty();
    }
    checked.add(place);
    callsToMethod.addAll(chain);
    if (proceed.calls(LibraryCalls.PROCEED)
        && proceed.operandCount() == 2
        && !proceed.sources(1).stream().allMatch(it -> it.calls(LibraryCalls.GET_ARGUMENTS))) {
      return Optional.of("it changes the method's arguments");
    }
    return chain.stream()
        .flatMap(call -> Stream.of(wrapper(call), changeOfOutcome(call)))
        .filter(Optional::isPresent)
        .map(Optional::get)
        .findFirst();
  }

  /** The calls of {@code proceed} that were found so far, and those that lead to one. */
  List<Instruction> callsToMethod() {
    return Collections.unmodifiableList(callsToMethod);
  }

  /** Whether a value is an argument, the target or the result of the method, or a part of one. */
  boolean belongsToCall(Instruction value) {
    return belongsToCall(value, new HashSet<>());
  }

  private boolean belongsToCall(Instruction value, Set<AbstractInsnNode> seen) {
    if (value.calls(LibraryCalls.GET_ARGUMENTS)
        || value.calls(LibraryCalls.GET_TARGET)
        || callsToMethod.stream().anyMatch(value::isSame)) {
      return true;
    }
    boolean readsPart =
        value.opcode() == Opcodes.AALOAD
            || value.opcode() == Opcodes.GETFIELD
            || (value.calls(LibraryCalls.READS_PART) && value.operandCount() > 0);
    return readsPart
        && seen.add(value.node)
        && value.sources(0).stream().anyMatch(whole -> belongsToCall(whole, seen));
  }

  /** Asked last: a callback that was never seen called may run inside anything. */
  Optional<String> findUnfollowedCallback() {
    return checked.containsAll(inCallbacks)
        ? Optional.empty()
        : Optional.of("it hands the call to code that cannot be followed");
  }

  /** A call to another bean can go through that bean's own advice, such as a transaction. */
  private Optional<String> wrapper(Instruction inside) {
    Instruction caller = inside.caller;
    MethodInsnNode call = caller == null ? null : caller.call();
    if (caller == null
        || call == null
        || call.getOpcode() == Opcodes.INVOKESTATIC
        || caller.sources(0).stream()
            .allMatch(it -> it.isThis() || it.newClass() != null || it.lambdaBody() != null)) {
      return Optional.empty();
    }
    String through = "it runs the method through " + inside.method;
    for (ClassNode type : classes.hierarchy(inside.method.owner.name)) {
      List<AnnotationNode> annotations = AnnotationNodes.on(type);
      type.methods.stream()
          .filter(method -> method.name.equals(call.name) && method.desc.equals(call.desc))
          .forEach(method -> annotations.addAll(AnnotationNodes.on(method)));
      for (AnnotationNode annotation : annotations) {
        String name = AnnotationNodes.simpleName(annotation);
        if (!PLAIN_ANNOTATION.matcher(name).matches()) {
          return Optional.of(through + ", which is @" + name);
        }
      }
    }
    return collaborators.isProxied(call.owner)
        ? Optional.of(through + ", which has advice of its own")
        : Optional.empty();
  }

  private static Optional<String> changeOfOutcome(Instruction call) {
    MethodCode method = call.method;
    if (call.isInLoop()
        || call.siblings().stream()
            .filter(other -> other.calls(LibraryCalls.PROCEED))
            .anyMatch(other -> method.reaches(call.node, other.node, null, true))) {
      return Optional.of("it can run the method more than once");
    }
    if (!exitsAfter(call, call.node).allMatch(exit -> passesOn(exit, Opcodes.ARETURN, call.node))) {
      return Optional.of("it changes the method's result");
    }
    int index = method.indexOf(call.node);
    for (TryCatchBlockNode block : method.node.tryCatchBlocks) {
      if (method.indexOf(block.start) <= index
          && index < method.indexOf(block.end)
          // That one is caught for the lock's sake.
          && !"java/lang/InterruptedException".equals(block.type)
          && !exitsAfter(call, block.handler)
              .allMatch(exit -> passesOn(exit, Opcodes.ATHROW, block.handler))) {
        return Optional.of("it catches the method's exceptions");
      }
    }
    return Optional.empty();
  }

  private static Stream<Instruction> exitsAfter(Instruction inMethod, AbstractInsnNode start) {
    return inMethod.siblings().stream().filter(exit -> exit.isExit() && exit.runsFrom(start));
  }

  /** The value can also be one that was assigned earlier, as in {@code Object result = null}. */
  private static boolean passesOn(Instruction exit, int opcode, AbstractInsnNode value) {
    if (exit.opcode() != opcode) {
      return false;
    }
    List<Instruction> sources = exit.sources(0);
    return sources.stream().anyMatch(source -> source.node.equals(value))
        && sources.stream()
            .filter(source -> source.method.equals(exit.method) && !source.isParameter())
            .noneMatch(source -> exit.method.reaches(value, source.node, null, false));
  }
}
