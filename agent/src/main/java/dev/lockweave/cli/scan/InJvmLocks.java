package dev.lockweave.cli.scan;

import dev.lockweave.adoption.AspectInspector;
import dev.lockweave.cli.scan.ValueOrigin.OriginKind;
import dev.lockweave.store.LockType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * The monitors and in-JVM locks that one method takes. Methods that take the same one get rules of
 * the same name, so that they go on excluding each other.
 */
final class InJvmLocks {
  static final String SEMAPHORE = "java/util/concurrent/Semaphore";
  private static final Pattern LOCKING =
      Pattern.compile(
          "java/util/concurrent/(locks/(\\w+\\$)?\\w*Lock\\.(lock|tryLock|lockInterruptibly)"
              + "|locks/StampedLock\\.(try)?(?i:read|write)Lock.*"
              + "|Semaphore\\.(acquire|tryAcquire).*)");

  private static final Pattern RELEASING = Pattern.compile("(?i).*(unlock|release).*");

  /** Collections, loggers and the garbage collector call these, and none expects to wait. */
  static final List<String> OBJECT_METHODS =
      Arrays.asList(
          "toString()Ljava/lang/String;",
          "hashCode()I",
          "equals(Ljava/lang/Object;)Z",
          "finalize()V");

  private static final List<String> SIGNALS =
      Arrays.asList("wait()V", "wait(J)V", "wait(JI)V", "notify()V", "notifyAll()V");

  private static final String RETURNS_HOLDING_LOCK =
      "It seems to return with the lock held, but a rule's lock ends with its method."
          + " Select the callers that do the work.";

  private final ScannedMethod method;
  private final Map<String, Finding> byLock = new LinkedHashMap<>();

  private InJvmLocks(ScannedMethod method) {
    this.method = method;
  }

  static boolean isAcquire(String owner, String name) {
    return owner.startsWith("java/util/concurrent/")
        && LOCKING.matcher(owner + "." + name).matches();
  }

  static List<Finding> in(ScannedMethod method) {
    InJvmLocks locks = new InJvmLocks(method);
    if (method.is(Opcodes.ACC_SYNCHRONIZED)) {
      ValueOrigin monitor =
          method.is(Opcodes.ACC_STATIC)
              ? ValueOrigin.of(
                  OriginKind.SHARED, ScannedMethod.className(method.owner.name) + ".class", 1)
              : ValueOrigin.of(OriginKind.THIS, "", 1);
      locks.add("A synchronized method", monitor, LockType.EXCLUSIVE);
    }
    method.forEachWithOperands(
        InJvmLocks::acquiresLock, (acquire, operands) -> locks.add(acquire, operands.get(0)));
    List<Finding> findings = new ArrayList<>(locks.byLock.values());
    // The code waits without limit too. But a rule holds its lock for the whole method, so two
    // rules could deadlock where the code took its locks one after the other.
    if (findings.size() == 1) {
      findings.get(0).set("wait", "forever");
    }
    if (!findings.isEmpty() && method.has(InJvmLocks::waitsOrSignals)) {
      findings.forEach(
          finding ->
              finding.noRule(
                  "It waits for or wakes other threads, which a distributed lock would hold up."));
    }
    if (AspectInspector.takesJoinPoint(method.node)) {
      findings.forEach(
          finding ->
              finding.noRule("It is an aspect's advice. Select the methods that it is around."));
    }
    if (OBJECT_METHODS.contains(method.node.name + method.node.desc)) {
      findings.forEach(finding -> finding.noRule("It only shows, compares or frees an object."));
    }
    return findings;
  }

  private static boolean acquiresLock(AbstractInsnNode instruction) {
    return instruction.getOpcode() == Opcodes.MONITORENTER
        || (instruction instanceof MethodInsnNode
            && instruction.getOpcode() != Opcodes.INVOKESTATIC
            && isAcquire(
                ((MethodInsnNode) instruction).owner, ((MethodInsnNode) instruction).name));
  }

  private static boolean waitsOrSignals(AbstractInsnNode instruction) {
    if (!(instruction instanceof MethodInsnNode)) {
      return false;
    }
    MethodInsnNode call = (MethodInsnNode) instruction;
    return call.owner.equals("java/util/concurrent/locks/Condition")
        || SIGNALS.contains(call.name + call.desc);
  }

  private static boolean releases(AbstractInsnNode instruction) {
    return instruction instanceof MethodInsnNode
        && RELEASING.matcher(((MethodInsnNode) instruction).name).matches();
  }

  private void add(AbstractInsnNode acquire, ValueOrigin lock) {
    if (!(acquire instanceof MethodInsnNode)) {
      add("A synchronized block", lock, LockType.EXCLUSIVE);
      return;
    }
    MethodInsnNode call = (MethodInsnNode) acquire;
    String kind = call.owner.substring(call.owner.lastIndexOf('/') + 1).replace('$', '.');
    String called = kind + "." + call.name;
    LockType type = lock.lockType;
    if (call.owner.equals(SEMAPHORE)) {
      type = LockType.SEMAPHORE;
    } else if (called.matches(
        ".*(\\.read|\\.tryRead|\\.Read|\\.write|\\.tryWrite|\\.Write)Lock.*")) {
      type = called.contains("eadLock") ? LockType.READ : LockType.WRITE;
    }
    Finding finding = add("An in-JVM lock, " + called + "(),", lock, type);
    if (!method.has(InJvmLocks::releases)) {
      finding.warn(RETURNS_HOLDING_LOCK);
    }
    if (call.name.startsWith("try")) {
      finding.noRule(
          "The code has an answer of its own for a busy lock. Write a rule that gives it in on-busy.");
    }
  }

  private Finding add(String how, ValueOrigin lock, LockType type) {
    String name = name(lock);
    Finding finding =
        byLock.computeIfAbsent(name + lock.keyParts, key -> describe(how, name, lock, type));
    if (type == LockType.WRITE) {
      finding.set("type", type.toString());
    }
    return finding;
  }

  private Finding describe(String how, String name, ValueOrigin lock, LockType type) {
    Finding finding =
        new Finding(method, how + " on " + describeLock(lock) + ".").set("name", name);
    if (!lock.keyParts.isEmpty() && !lock.varies) {
      finding.set("key", lock.keyParts.size() == 1 ? lock.keyParts.get(0) : lock.keyParts);
    } else if (lock.kind == OriginKind.THIS) {
      finding.note(
          "One lock stands for all instances. If there are many, add a key, such as this.id.");
    } else if (lock.varies) {
      finding.note("The code may take one of several locks, but shows no key. Add one.");
    }
    if (type != LockType.EXCLUSIVE) {
      finding.set("type", type.toString());
    }
    if (type == LockType.SEMAPHORE) {
      Integer permits = permits(lock);
      if (permits == null) {
        finding.noRule("The code does not show how many permits there are.");
      } else {
        finding.set("permits", permits).note("The permits will be for all nodes together.");
      }
    }
    InMemoryState.warnOfUse(finding, method, lock.text);
    return finding;
  }

  private static String describeLock(ValueOrigin lock) {
    switch (lock.kind) {
      case THIS:
        return "this";
      case ARGUMENT:
        return "the argument " + lock.text;
      case SHARED:
        return lock.text
            + (lock.keyParts.isEmpty() ? "" : ", chosen by " + String.join(", ", lock.keyParts));
      case CONCATENATED:
      case CONSTANT:
        return "a string"
            + (lock.keyParts.isEmpty() ? "" : " made of " + String.join(", ", lock.keyParts));
      default:
        return "an object that the code does not name";
    }
  }

  private String name(ValueOrigin lock) {
    String owner = ScannedMethod.className(method.owner.name);
    if (lock.kind == OriginKind.SHARED) {
      return lock.text;
    } else if (lock.kind == OriginKind.CONSTANT || lock.kind == OriginKind.CONCATENATED) {
      // An interned string is the same monitor in every class.
      return ("string." + lock.text).replaceAll("[.:_ -]+$", "");
    } else if (lock.kind != OriginKind.THIS) {
      return owner + ".locks";
    }
    for (ClassNode type : method.classIndex.hierarchy(method.owner.name)) {
      int mask = Opcodes.ACC_SYNCHRONIZED | Opcodes.ACC_STATIC;
      if (type.methods.stream().anyMatch(m -> (m.access & mask) == Opcodes.ACC_SYNCHRONIZED)) {
        owner = ScannedMethod.className(type.name);
      }
    }
    return owner;
  }

  /** The count in {@code field = new Semaphore(count)}, where this class has that line. */
  private @Nullable Integer permits(ValueOrigin semaphore) {
    List<Integer> counts = new ArrayList<>();
    for (MethodNode other : method.owner.methods) {
      new ScannedMethod(method.owner, other, method.classIndex)
          .forEachWithOperands(
              call -> creates(call, semaphore),
              (call, operands) -> {
                ValueOrigin count = operands.get(1);
                boolean isConstant =
                    count.kind == OriginKind.CONSTANT && count.text.matches("[1-9]\\d{0,8}");
                counts.add(isConstant ? Integer.valueOf(count.text) : null);
              });
    }
    return counts.size() == 1 ? counts.get(0) : null;
  }

  private boolean creates(AbstractInsnNode call, ValueOrigin semaphore) {
    return call instanceof MethodInsnNode
        && ((MethodInsnNode) call).owner.equals(SEMAPHORE)
        && ((MethodInsnNode) call).name.equals("<init>")
        && call.getNext() instanceof FieldInsnNode
        && method.fieldName((FieldInsnNode) call.getNext()).equals(semaphore.text);
  }
}
