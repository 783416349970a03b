package dev.lockweave.cli.scan;

import dev.lockweave.adoption.LibraryCalls;
import dev.lockweave.bytecode.ClassIndex;
import dev.lockweave.bytecode.Instruction;
import dev.lockweave.bytecode.MethodCode;
import dev.lockweave.bytecode.RootPackages;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Finds the fields that a job refreshes or drains, such as a cache or a buffer. Each node has its
 * own, so each node must run that job. Counters, flags and timestamps are only its bookkeeping.
 */
final class LocalStateWrites {
  private static final int MAX_DEPTH = 3;

  /** Library calls on a cache, a buffer, a session manager or a connection pool. */
  private static final Pattern TENDS_LOCAL_STATE =
      Pattern.compile(
          "(com/(google|github)|net/sf/ehcache|org/ehcache)/.*Cache\\.(put|invalidate|refresh|cleanUp|remove)\\w*"
              + "|java/util/concurrent/.*\\.(drainTo|sumThenReset|getAndSet)"
              + "|.*\\.(validateSessions|close(Expired|Idle)(Connections)?|softEvictConnections)");

  private static final Pattern CLOCK =
      Pattern.compile("java/(lang/System\\.(currentTimeMillis|nanoTime)|time/\\w+\\.now)");

  private final ClassIndex index;
  private final CodeReferences references;
  private final String rootPackage;
  private final Set<String> fields = new TreeSet<>();
  private final Set<MethodCode> visited = new HashSet<>();

  private LocalStateWrites(ClassIndex index, CodeReferences references, String rootPackage) {
    this.index = index;
    this.references = references;
    this.rootPackage = rootPackage;
  }

  static Set<String> by(MethodCode job, ClassIndex index, CodeReferences references) {
    LocalStateWrites writes =
        new LocalStateWrites(index, references, RootPackages.of(job.owner.name));
    writes.visit(job, null, 0);
    return writes.fields;
  }

  private void visit(MethodCode method, @Nullable Instruction caller, int depth) {
    if (depth > MAX_DEPTH || !visited.add(method)) {
      return;
    }
    for (Instruction next :
        method.instructions(caller, caller == null ? 0 : caller.operandCount())) {
      MethodInsnNode call = next.call();
      Handle lambda = next.lambdaBody();
      if (next.opcode() == Opcodes.PUTSTATIC || next.opcode() == Opcodes.PUTFIELD) {
        if ((next.opcode() == Opcodes.PUTSTATIC || isLongLived(next)) && !storesBookkeeping(next)) {
          fields.add(((FieldInsnNode) next.node).name);
        }
      } else if (call != null
          && call.getOpcode() != Opcodes.INVOKESTATIC
          && changesReceiver(next)) {
        next.sources(0).stream()
            .filter(source -> source.node instanceof FieldInsnNode && isLongLivedValue(source, 0))
            .forEach(source -> fields.add(((FieldInsnNode) source.node).name));
      } else if (call != null) {
        visitCall(next, call.owner, call.name, call.desc, depth + 1);
      } else if (lambda != null) {
        visitCall(next, lambda.getOwner(), lambda.getName(), lambda.getDesc(), depth);
      }
    }
  }

  private void visitCall(Instruction call, String owner, String name, String desc, int depth) {
    if (RootPackages.of(owner).equals(rootPackage)) {
      Set<String> receivers = references.subtypesOf(owner);
      receivers.add(owner);
      receivers.forEach(
          type -> index.method(type, name, desc).ifPresent(code -> visit(code, call, depth)));
    }
  }

  private static boolean changesReceiver(Instruction call) {
    boolean isAtomic =
        ((MethodInsnNode) call.node).owner.startsWith("java/util/concurrent/atomic/");
    return call.calls(TENDS_LOCAL_STATE)
        || (call.calls(LibraryCalls.CHANGES_CONTAINER)
            && !(isAtomic
                && (((MethodInsnNode) call.node).name.startsWith("add")
                    || storesBookkeeping(call))));
  }

  private static boolean storesBookkeeping(Instruction store) {
    return store.sources(store.operandCount() - 1).stream()
        .allMatch(
            value ->
                value.constant() != null
                    || value.calls(CLOCK)
                    || "java/util/Date".equals(value.newClass())
                    || (value.opcode() >= Opcodes.IADD && value.opcode() <= Opcodes.DSUB));
  }

  private static boolean isLongLived(Instruction fieldAccess) {
    return fieldAccess.sources(0).stream().anyMatch(owner -> isLongLivedValue(owner, 0));
  }

  /** The job's own object, a static field, or a field of one of those. */
  private static boolean isLongLivedValue(Instruction value, int depth) {
    if (value.opcode() == Opcodes.GETFIELD) {
      return depth <= MAX_DEPTH
          && value.sources(0).stream().anyMatch(owner -> isLongLivedValue(owner, depth + 1));
    }
    return value.opcode() == Opcodes.GETSTATIC || (value.isParameter() && value.caller == null);
  }
}
