package dev.lockweave.bytecode;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.SourceValue;

/** A method's code, with its control flow and data flow, which are analysed when first needed. */
public final class MethodCode {
  public final ClassNode owner;
  public final MethodNode node;

  private final Map<Integer, Set<Integer>> successors = new HashMap<>();
  private final Map<Integer, Set<Integer>> handlers = new HashMap<>();
  private Frame<SourceValue> @Nullable [] frames;

  MethodCode(ClassNode owner, MethodNode node) {
    this.owner = owner;
    this.node = node;
  }

  public boolean isStatic() {
    return (node.access & Opcodes.ACC_STATIC) != 0;
  }

  public List<Instruction> instructions() {
    return instructions(null, 0);
  }

  /**
   * The instructions as they run for one call.
   *
   * @param knownOperands how many of this method's operands are the first ones of {@code caller}
   */
  public List<Instruction> instructions(@Nullable Instruction caller, int knownOperands) {
    List<Instruction> instructions = new ArrayList<>();
    for (AbstractInsnNode instruction : node.instructions) {
      if (instruction.getOpcode() >= 0) {
        instructions.add(new Instruction(this, instruction, caller, knownOperands));
      }
    }
    return instructions;
  }

  /**
   * Whether {@code to} can run after {@code from}, on a path that does not pass {@code avoided}.
   */
  public synchronized boolean reaches(
      AbstractInsnNode from,
      AbstractInsnNode to,
      @Nullable AbstractInsnNode avoided,
      boolean throughExceptions) {
    analyse();
    Set<Integer> seen = new HashSet<>();
    Deque<Integer> pending = new ArrayDeque<>();
    for (Integer at = indexOf(from); at != null; at = pending.poll()) {
      Set<Integer> next = new HashSet<>(successors.getOrDefault(at, Collections.emptySet()));
      if (throughExceptions) {
        next.addAll(handlers.getOrDefault(at, Collections.emptySet()));
      }
      for (int index : next) {
        if ((avoided == null || index != indexOf(avoided)) && seen.add(index)) {
          pending.add(index);
        }
      }
    }
    return seen.contains(indexOf(to));
  }

  /** What can run right after an instruction that does not throw. */
  synchronized List<AbstractInsnNode> successorsOf(AbstractInsnNode instruction) {
    analyse();
    return successors.getOrDefault(indexOf(instruction), Collections.emptySet()).stream()
        .map(node.instructions::get)
        .collect(Collectors.toList());
  }

  /** The instructions that can have made a value on the stack, where depth 0 is its top. */
  synchronized List<AbstractInsnNode> sources(AbstractInsnNode user, int depth) {
    Frame<SourceValue> frame = analyse()[indexOf(user)];
    if (frame == null) {
      return new ArrayList<>();
    }
    List<AbstractInsnNode> sources =
        new ArrayList<>(frame.getStack(frame.getStackSize() - 1 - depth).insns);
    sources.sort(Comparator.comparing(this::indexOf));
    return sources;
  }

  public int indexOf(AbstractInsnNode instruction) {
    return node.instructions.indexOf(instruction);
  }

  private Frame<SourceValue>[] analyse() {
    if (frames != null) {
      return frames;
    }
    Analyzer<SourceValue> analyzer =
        new Analyzer<SourceValue>(new ValueTracker(node)) {
          @Override
          protected void newControlFlowEdge(int from, int to) {
            successors.computeIfAbsent(from, first -> new HashSet<>()).add(to);
          }

          @Override
          protected boolean newControlFlowExceptionEdge(int from, int handler) {
            handlers.computeIfAbsent(from, first -> new HashSet<>()).add(handler);
            return true;
          }
        };
    try {
      frames = analyzer.analyze(owner.name, node);
      return frames;
    } catch (AnalyzerException e) {
      throw new IllegalArgumentException(this + " has invalid code", e);
    }
  }

  @Override
  public String toString() {
    return owner.name.replace('/', '.') + "#" + node.name;
  }
}
