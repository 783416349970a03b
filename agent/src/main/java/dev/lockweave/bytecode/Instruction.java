package dev.lockweave.bytecode;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * An instruction, with the chain of calls that led to its method. It also stands for the value that
 * it makes, so that a value can be followed back from where it is used, and into the callers.
 */
public final class Instruction {
  public final MethodCode method;
  public final AbstractInsnNode node;
  public final @Nullable Instruction caller;
  private final int knownOperands;

  Instruction(
      MethodCode method, AbstractInsnNode node, @Nullable Instruction caller, int knownOperands) {
    this.method = method;
    this.node = node;
    this.caller = caller;
    this.knownOperands = knownOperands;
  }

  public int opcode() {
    return node.getOpcode();
  }

  /** The call that this is, or null. */
  public @Nullable MethodInsnNode call() {
    return node instanceof MethodInsnNode ? (MethodInsnNode) node : null;
  }

  /** Whether this calls a method whose {@code owner.name}, with slashes in the owner, matches. */
  public boolean calls(Pattern ownerAndName) {
    MethodInsnNode call = call();
    return call != null && ownerAndName.matcher(call.owner + "." + call.name).matches();
  }

  /** The class that this instantiates, or null. */
  public @Nullable String newClass() {
    return opcode() == Opcodes.NEW ? ((TypeInsnNode) node).desc : null;
  }

  /** The method behind the lambda or method reference that this creates, or null. */
  public @Nullable Handle lambdaBody() {
    if (!(node instanceof InvokeDynamicInsnNode)) {
      return null;
    }
    InvokeDynamicInsnNode site = (InvokeDynamicInsnNode) node;
    boolean isLambda = site.bsm.getOwner().equals("java/lang/invoke/LambdaMetafactory");
    return isLambda ? (Handle) site.bsmArgs[1] : null;
  }

  /** The number, string or class that this loads, or null. */
  public @Nullable Object constant() {
    return constant(node);
  }

  public static @Nullable Object constant(AbstractInsnNode instruction) {
    int opcode = instruction.getOpcode();
    if (instruction instanceof LdcInsnNode) {
      return ((LdcInsnNode) instruction).cst;
    } else if (opcode == Opcodes.BIPUSH || opcode == Opcodes.SIPUSH) {
      return ((IntInsnNode) instruction).operand;
    } else if (opcode == Opcodes.LCONST_0 || opcode == Opcodes.LCONST_1) {
      return (long) (opcode - Opcodes.LCONST_0);
    }
    boolean small = opcode >= Opcodes.ICONST_M1 && opcode <= Opcodes.ICONST_5;
    return small ? Integer.valueOf(opcode - Opcodes.ICONST_0) : null;
  }

  /** For a source: whether it is a parameter, or {@code this}, that no known caller gave. */
  public boolean isParameter() {
    return node instanceof VarInsnNode;
  }

  public boolean isThis() {
    return isParameter() && !method.isStatic() && ((VarInsnNode) node).var == 0;
  }

  /**
   * For calls, lambdas, stores, branches, loads from object arrays and products. Any other
   * instruction counts as having one.
   */
  public int operandCount() {
    if (node instanceof MethodInsnNode) {
      int receivers = opcode() == Opcodes.INVOKESTATIC ? 0 : 1;
      return receivers + Type.getArgumentCount(((MethodInsnNode) node).desc);
    } else if (node instanceof InvokeDynamicInsnNode) {
      return Type.getArgumentCount(((InvokeDynamicInsnNode) node).desc);
    } else if (isArrayStore()) {
      return 3;
    } else if (opcode() >= Opcodes.IF_ICMPEQ && opcode() <= Opcodes.IF_ACMPNE) {
      return 2;
    }
    return opcode() == Opcodes.PUTFIELD || opcode() == Opcodes.AALOAD || isMultiplication() ? 2 : 1;
  }

  public boolean isArrayStore() {
    return opcode() >= Opcodes.IASTORE && opcode() <= Opcodes.SASTORE;
  }

  /** Whether it returns or throws. */
  public boolean isExit() {
    return opcode() == Opcodes.ATHROW
        || (opcode() >= Opcodes.IRETURN && opcode() <= Opcodes.RETURN);
  }

  /** Where an {@code if} or a {@code switch} can go on; empty for any other instruction. */
  public List<AbstractInsnNode> branchTargets() {
    List<AbstractInsnNode> targets = method.successorsOf(node);
    return targets.size() > 1 ? targets : Collections.emptyList();
  }

  public boolean isMultiplication() {
    return opcode() == Opcodes.IMUL || opcode() == Opcodes.LMUL;
  }

  /** Whatever can have made an operand. A call's receiver is its operand 0. */
  public List<Instruction> sources(int operand) {
    List<Instruction> sources = new ArrayList<>();
    for (AbstractInsnNode source : method.sources(node, operandCount() - 1 - operand)) {
      if (caller != null
          && source instanceof VarInsnNode
          && ((VarInsnNode) source).var < knownOperands) {
        sources.addAll(caller.sources(((VarInsnNode) source).var));
      } else {
        sources.add(new Instruction(method, source, caller, knownOperands));
      }
    }
    return sources;
  }

  /** The sources of all its operands. */
  public List<Instruction> allSources() {
    List<Instruction> sources = new ArrayList<>();
    for (int operand = 0; operand < operandCount(); operand++) {
      sources.addAll(sources(operand));
    }
    return sources;
  }

  /** This instruction, and then the calls that led to it, the innermost first. */
  public List<Instruction> withCallers() {
    List<Instruction> chain = new ArrayList<>();
    for (Instruction call = this; call != null; call = call.caller) {
      chain.add(call);
    }
    return chain;
  }

  /** Whether this runs at or after a place in its method, on a path where nothing is thrown. */
  public boolean runsFrom(AbstractInsnNode start) {
    return node.equals(start) || method.reaches(start, node, null, false);
  }

  /** Empty if the operand has several sources. */
  public Optional<Instruction> source(int operand) {
    List<Instruction> sources = sources(operand);
    return sources.size() == 1 ? Optional.of(sources.get(0)) : Optional.empty();
  }

  /** This instruction, where the outermost known call of its method comes from {@code outer}. */
  public Instruction calledFrom(Instruction outer) {
    return caller == null
        ? new Instruction(method, node, outer, outer.operandCount())
        : new Instruction(method, node, caller.calledFrom(outer), knownOperands);
  }

  /** Every instruction of the same method, for the same call of it. */
  public List<Instruction> siblings() {
    return method.instructions(caller, knownOperands);
  }

  /** For a new object: the calls in its method that have it as receiver, the constructor first. */
  public List<Instruction> callsOnIt() {
    return siblings().stream()
        .filter(other -> other.call() != null && other.opcode() != Opcodes.INVOKESTATIC)
        .filter(call -> call.sources(0).stream().anyMatch(this::isSame))
        .collect(Collectors.toList());
  }

  public boolean isInLoop() {
    return method.reaches(node, node, null, true);
  }

  /** Whether both are the same place in the code, whichever calls led there. */
  public boolean isSame(Instruction other) {
    return node.equals(other.node);
  }
}
