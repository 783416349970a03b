package dev.lockweave.adoption;

import dev.lockweave.bytecode.ClassIndex;
import dev.lockweave.bytecode.Instruction;
import dev.lockweave.bytecode.MethodCode;
import dev.lockweave.bytecode.RootPackages;
import dev.lockweave.rules.MethodPattern;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Reads an aspect's advice, and the application's code that it calls, for anything that it does
 * besides locking. Whatever is not known to be harmless counts, since keeping an aspect by mistake
 * changes nothing, while skipping one by mistake can lose data.
 */
public final class AspectInspector {
  private static final String LOCK4J = "com/baomidou/lock/";
  private static final int MAX_INSTRUCTIONS = 200_000;
  private static final int MAX_CALL_DEPTH = 50;

  /** The generic type of a field in which an aspect keeps its locks or parsed expressions. */
  private static final Pattern OWN_CACHE =
      Pattern.compile(".*Map<.*/(\\w*(Lock|Expression|Semaphore)|Method);.*");

  private final ClassIndex classes;
  private final AspectCollaborators collaborators;
  private final ProceedCheck proceedCheck;
  private final String rootPackage;
  private final boolean isLock4j;

  private final List<Instruction> visited = new ArrayList<>();
  private final Set<String> extraWork = new LinkedHashSet<>();
  private final Set<String> createdClasses = new HashSet<>();
  private final Map<String, String> writesByClass = new LinkedHashMap<>();
  private final List<Instruction> acquires = new ArrayList<>();
  private final List<Instruction> releases = new ArrayList<>();

  public AspectInspector(ClassIndex classes, AspectCollaborators collaborators, MethodCode advice) {
    this.classes = classes;
    this.collaborators = collaborators;
    this.proceedCheck = new ProceedCheck(classes, collaborators);
    this.rootPackage = RootPackages.of(advice.owner.name);
    this.isLock4j = advice.owner.name.equals(LOCK4J + "aop/LockInterceptor");
    if (isLock4j) {
      findLock4jPlugins(collaborators).ifPresent(extraWork::add);
      return;
    }
    visit(advice, null, 0);
    // An object that the aspect creates for itself, such as a key builder, is not shared state.
    writesByClass.keySet().removeAll(createdClasses);
    extraWork.addAll(writesByClass.values());
    proceedCheck.findUnfollowedCallback().ifPresent(extraWork::add);
    findWriteBesideLock().ifPresent(extraWork::add);
    List<Instruction> lockCalls = new ArrayList<>(acquires);
    lockCalls.addAll(releases);
    visited.stream().filter(call -> call.calls(LibraryCalls.ON_LOCK)).forEach(lockCalls::add);
    if (extraWork.isEmpty()) {
      new RefusalCheck(classes, visited, proceedCheck.callsToMethod(), lockCalls)
          .findOtherRefusal()
          .ifPresent(extraWork::add);
    }
  }

  /** The method that {@code advice} names, in the aspect's class or the nearest supertype. */
  public static Optional<MethodCode> findAdvice(
      ClassIndex classes, String aspectClass, MethodPattern advice) {
    return classes.hierarchy(aspectClass.replace('.', '/')).stream()
        .flatMap(type -> classes.methodsOf(type.name).stream())
        .filter(method -> advice.matchesName(method.node.name) && takesJoinPoint(method.node))
        .filter(
            method ->
                advice.matchesParameters(
                    Arrays.stream(Type.getArgumentTypes(method.node.desc))
                        .map(Type::getClassName)
                        .collect(Collectors.toList())))
        .findFirst();
  }

  public static boolean takesJoinPoint(MethodNode method) {
    return method.desc.contains("Lorg/aspectj/lang/")
        || method.desc.contains("Lorg/aopalliance/intercept/");
  }

  /** lock4j itself only locks, but uses any of these beans in place of its own. */
  public static Optional<String> findLock4jPlugins(AspectCollaborators collaborators) {
    for (String plugin : new String[] {"LockFailureStrategy", "LockKeyBuilder"}) {
      for (String actual : collaborators.implementationsOf(LOCK4J + plugin)) {
        if (!actual.startsWith(LOCK4J)) {
          return Optional.of("it uses the application's own " + plugin + ", in " + dotted(actual));
        }
      }
    }
    return Optional.empty();
  }

  public AspectBehavior behavior() {
    return new AspectBehavior(
        extraWork.stream().findFirst().orElse(null),
        !acquires.isEmpty() && releases.isEmpty(),
        isLock4j || CalledTypeCheck.isOnlyNamedClass(visited));
  }

  /** The advice's instructions, with those of each method that it calls in the call's place. */
  public List<Instruction> instructions() {
    return Collections.unmodifiableList(visited);
  }

  /** The calls that take a lock. */
  public List<Instruction> acquires() {
    return Collections.unmodifiableList(acquires);
  }

  /** An aspect that has a lock object does not lock with Redis's plain commands as well. */
  private Optional<String> findWriteBesideLock() {
    if (acquires.stream().noneMatch(call -> call.calls(LibraryCalls.ON_LOCK))) {
      return Optional.empty();
    }
    return Stream.concat(acquires.stream(), releases.stream())
        .filter(call -> !call.calls(LibraryCalls.ON_LOCK))
        .filter(call -> call.calls(LibraryCalls.ACQUIRE) || call.calls(LibraryCalls.RELEASE))
        .map(call -> (MethodInsnNode) call.node)
        .map(call -> "it calls " + dotted(call.owner) + "#" + call.name)
        .findFirst();
  }

  private void visit(MethodCode method, @Nullable Instruction caller, int knownOperands) {
    List<Instruction> callers = caller == null ? Collections.emptyList() : caller.withCallers();
    if (callers.stream().anyMatch(outer -> outer.method.equals(method))) {
      return;
    }
    if (visited.size() > MAX_INSTRUCTIONS || callers.size() > MAX_CALL_DEPTH) {
      extraWork.add("it calls too much code to tell what it does");
      return;
    }
    method.instructions(caller, knownOperands).forEach(this::visit);
  }

  private void visit(Instruction instruction) {
    visited.add(instruction);
    MethodInsnNode call = instruction.call();
    Handle lambda = instruction.lambdaBody();
    String created = instruction.newClass();
    if (call != null) {
      visitCall(instruction, call);
    } else if (lambda != null) {
      visitLambda(instruction, lambda, instruction.operandCount());
    } else if (created != null) {
      visitNew(instruction, created);
    } else if (instruction.opcode() == Opcodes.PUTFIELD) {
      FieldInsnNode field = (FieldInsnNode) instruction.node;
      if (instruction.sources(0).stream().anyMatch(proceedCheck::belongsToCall)) {
        extraWork.add("it changes " + nameOf(field));
      } else if (!instruction.method.node.name.equals("<init>")) {
        writesByClass.putIfAbsent(field.owner, "it changes " + nameOf(field));
      }
    } else if (instruction.opcode() == Opcodes.PUTSTATIC) {
      extraWork.add("it changes " + nameOf((FieldInsnNode) instruction.node));
    } else if (instruction.isArrayStore()) {
      instruction.sources(0).forEach(this::visitChangedContainer);
    } else if (instruction.opcode() == Opcodes.ATHROW) {
      visitThrow(instruction);
    }
  }

  private void visitCall(Instruction instruction, MethodInsnNode call) {
    boolean isVirtual =
        call.getOpcode() == Opcodes.INVOKEVIRTUAL || call.getOpcode() == Opcodes.INVOKEINTERFACE;
    Instruction receiver = isVirtual ? instruction.source(0).orElse(null) : null;
    Handle lambda = receiver == null ? null : receiver.lambdaBody();
    if (lambda != null) {
      visitLambda(instruction, lambda, 0);
      return;
    }
    if ((instruction.calls(LibraryCalls.CHANGES_CONTAINER) && isVirtual)
        || instruction.calls(LibraryCalls.REORDERS_OR_FILLS)) {
      instruction.sources(0).forEach(this::visitChangedContainer);
    }
    List<String> receivers = new ArrayList<>();
    String created = receiver == null ? null : receiver.newClass();
    if (created != null) {
      receivers.add(created);
    } else if (isVirtual && !RootPackages.isFramework(call.owner)) {
      receivers.addAll(collaborators.implementationsOf(call.owner));
    }
    if (receivers.isEmpty()) {
      receivers.add(call.owner);
    }
    Set<Optional<MethodCode>> targets = new HashSet<>();
    for (String actual : receivers) {
      if (receivers.size() == 1 || targets.add(classes.method(actual, call.name, call.desc))) {
        visitTarget(
            instruction, call.owner, actual, call.name, call.desc, instruction.operandCount());
      }
    }
  }

  /** {@code at} either creates the lambda, or calls it. */
  private void visitLambda(Instruction at, Handle body, int knownOperands) {
    visitTarget(
        at, body.getOwner(), body.getOwner(), body.getName(), body.getDesc(), knownOperands);
  }

  private void visitTarget(
      Instruction at, String owner, String actual, String name, String desc, int knownOperands) {
    String called = owner + "." + name;
    boolean isWrite = LibraryCalls.WRITES.matcher(called).matches();
    boolean isRead =
        !isWrite && LibraryCalls.READS.matcher(called).matches() && !desc.endsWith("V");
    boolean isOwn = RootPackages.of(actual).equals(rootPackage);
    Optional<MethodCode> code =
        isOwn || (!isRead && !RootPackages.isFramework(actual))
            ? classes.method(actual, name, desc)
            : Optional.empty();
    if (code.isPresent()) {
      visit(code.get(), at, knownOperands);
    } else if (LibraryCalls.PROCEED.matcher(called).matches()) {
      proceedCheck.findExtraWork(at).ifPresent(extraWork::add);
    } else if (LibraryCalls.ACQUIRE.matcher(called).matches()) {
      acquires.add(at);
    } else if (LibraryCalls.RELEASE.matcher(called).matches()) {
      releases.add(at);
    } else if (!isRead
        && (isWrite || !LibraryCalls.HARMLESS.matcher(called).matches())
        && !classes.isSubtype(owner, "java/lang/annotation/Annotation")) {
      extraWork.add("it calls " + dotted(owner) + "#" + name);
    }
  }

  /** A library may call any method of an anonymous class, as it may a lambda. */
  private void visitNew(Instruction instruction, String created) {
    createdClasses.add(created);
    classes.hierarchy(created).forEach(type -> createdClasses.add(type.name));
    if (classes.declaration(created).filter(type -> type.outerClass != null).isPresent()) {
      classes.methodsOf(created).forEach(method -> visit(method, instruction, 0));
    }
  }

  private void visitChangedContainer(Instruction container) {
    if (proceedCheck.belongsToCall(container)) {
      extraWork.add("it changes the method's arguments or result");
    }
    if (!(container.node instanceof FieldInsnNode)) {
      return;
    }
    FieldInsnNode field = (FieldInsnNode) container.node;
    boolean isOwnCache =
        classes.hierarchy(field.owner).stream()
            .flatMap(type -> type.fields.stream())
            .filter(declared -> declared.name.equals(field.name))
            .anyMatch(declared -> OWN_CACHE.matcher(String.valueOf(declared.signature)).matches());
    if (!isOwnCache) {
      String owner = field.getOpcode() == Opcodes.GETSTATIC ? nameOf(field) : field.owner;
      writesByClass.putIfAbsent(owner, "it changes " + nameOf(field));
    }
  }

  /**
   * An exception of the application's that comes before the lock turns callers away for another
   * reason, such as a missing permission. One from a method that computes a value means that there
   * is no key, which fails the call under the agent too.
   */
  private void visitThrow(Instruction instruction) {
    boolean inCheck = instruction.caller == null || instruction.method.node.desc.endsWith("V");
    if (acquires.isEmpty() && inCheck) {
      RefusalCheck.refusalThrownBy(instruction)
          .ifPresent(type -> extraWork.add("it throws " + dotted(type) + " before it locks"));
    }
  }

  private static String nameOf(FieldInsnNode field) {
    return "the field " + dotted(field.owner) + "." + field.name;
  }

  private static String dotted(String internalName) {
    return internalName.replace('/', '.');
  }
}
