package dev.lockweave.cli.scan;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** The state that a method keeps in its own JVM, where another node has a copy of its own. */
final class InMemoryState {
  private static final Pattern CONTAINER =
      Pattern.compile(
          "\\[.*|Ljava/util/(concurrent/)?(atomic/\\w+|\\w*(Map|List|Set|Queue|Deque|Collection)"
              + "|Hashtable|Vector|Stack);|Ljava/lang/StringBu\\w+;|L.*/(Loading)?Cache;");

  private InMemoryState() {}

  static void warnOfUse(Finding finding, ScannedMethod method, String lockField) {
    Set<String> fields = usedFields(method, lockField);
    if (!fields.isEmpty()) {
      finding.guardsMemory = true;
      finding.warn(
          "It guards state in memory, which no lock shares between nodes: "
              + String.join(", ", fields)
              + ".");
    }
  }

  /**
   * The fields of its class that a method, or one of that class's that it calls, assigns or keeps a
   * container in; all but the field that holds the lock.
   */
  private static Set<String> usedFields(ScannedMethod method, String lockField) {
    Set<String> fields = new TreeSet<>();
    Set<String> called = new HashSet<>();
    Deque<MethodNode> pending = new ArrayDeque<>();
    for (MethodNode next = method.node; next != null; next = pending.poll()) {
      for (AbstractInsnNode instruction : next.instructions) {
        if (instruction instanceof FieldInsnNode) {
          FieldInsnNode field = (FieldInsnNode) instruction;
          if (isState(field, method.owner) && !method.fieldName(field).equals(lockField)) {
            fields.add(field.name);
          }
        } else if (instruction instanceof MethodInsnNode) {
          MethodInsnNode call = (MethodInsnNode) instruction;
          if (call.owner.equals(method.owner.name) && called.add(call.name + call.desc)) {
            method.owner.methods.stream()
                .filter(own -> own.name.equals(call.name) && own.desc.equals(call.desc))
                .filter(own -> !own.name.equals("<init>"))
                .forEach(pending::add);
          }
        }
      }
    }
    return fields;
  }

  private static boolean isState(FieldInsnNode field, ClassNode owner) {
    int opcode = field.getOpcode();
    boolean assigned = opcode == Opcodes.PUTFIELD || opcode == Opcodes.PUTSTATIC;
    boolean isOwn =
        outermost(field.owner).equals(outermost(owner.name)) || opcode == Opcodes.PUTSTATIC;
    return isOwn
        && !field.name.contains("$")
        && (assigned || CONTAINER.matcher(field.desc).matches());
  }

  private static String outermost(String name) {
    return name.contains("$") ? name.substring(0, name.indexOf('$')) : name;
  }
}
