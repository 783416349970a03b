package dev.lockweave.key;

import dev.lockweave.bytecode.Instruction;
import dev.lockweave.key.HashCodeInputs.HashedPart;
import dev.lockweave.key.HashCodeInputs.IdentityUse;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Finds the {@link HashCodeInputs} of a method, in its code and in the helpers that it calls. */
final class HashCodeReader {
  private static final Pattern NAMED_HASH = Pattern.compile("(?i).*hash.*");
  private static final Pattern RETURNS_NUMBER =
      Pattern.compile(".*\\)([IJ]|Ljava/lang/(Integer|Long);)");
  private static final Pattern HASHES_OPERAND = Pattern.compile("java/util/Objects\\.hashCode");
  private static final Pattern HASHES_ELEMENTS =
      Pattern.compile("java/util/(Objects\\.hash|Arrays\\.(hashCode|deepHashCode))");
  private static final Pattern CALLS_FUNCTION = Pattern.compile("java/util/function/.*");
  private static final Pattern IS_ARRAY = Pattern.compile(".*\\.isArray");
  private static final Pattern IS_ENUM = Pattern.compile(".*\\.isEnum");

  private final Class<?> type;
  private final ObjectCode code;
  private final List<HashedPart> parts = new ArrayList<>();
  private final Set<String> constructedClasses = new HashSet<>();

  /** The calls whose lambdas are being read, since a lambda may make the same call again. */
  private final Set<AbstractInsnNode> readingCalls = new HashSet<>();

  private IdentityUse identityUse = IdentityUse.NEVER;

  private HashCodeReader(Class<?> type, Map<ValuePath, Set<Class<?>>> knownClasses) {
    this.type = type;
    this.code = new ObjectCode(type, knownClasses);
  }

  static HashCodeInputs read(
      Class<?> type, String method, Map<ValuePath, Set<Class<?>>> knownClasses) {
    HashCodeReader reader = new HashCodeReader(type, knownClasses);
    if (method.equals(HashCodeInputs.HASH_CODE) && hasIdentityHashCode(type)) {
      reader.identityUse = IdentityUse.ALWAYS;
    } else if (!JavaTypes.isJdk(type) && !method.equals(HashCodeInputs.TO_STRING)) {
      int split = method.indexOf('(');
      reader
          .code
          .method(method.substring(0, split), method.substring(split))
          .ifPresent(found -> reader.read(found.instructions()));
    }
    return new HashCodeInputs(reader.identityUse, reader.parts, reader.code.receivers());
  }

  private static boolean hasIdentityHashCode(Class<?> type) {
    Class<?> owner = JavaTypes.declarerOf(type, "hashCode");
    return owner == Object.class || owner == Enum.class;
  }

  private void read(List<Instruction> instructions) {
    for (Instruction each : instructions) {
      try {
        if (each.call() != null) {
          readCall(each);
        } else if (each.lambdaBody() != null) {
          readLambda(each);
        } else if (isHashOfRecord(each)) {
          hashComponents(each);
        } else if (each.opcode() == Opcodes.GETFIELD) {
          readCachedHash(each);
        }
      } catch (NoClassDefFoundError absent) {
        // A class that mentions an absent one cannot be reflected on, so this value is not traced.
      }
    }
  }

  private void readLambda(Instruction lambda) {
    Handle body = Objects.requireNonNull(lambda.lambdaBody());
    if (body.getName().equals("hashCode") && lambda.operandCount() == 0) {
      hash(lambda, code.argumentPathsOf(lambda), HashCodeInputs.HASH_CODE, false);
    } else if (body.getName().equals("identityHashCode")) {
      identityUse = IdentityUse.ALWAYS;
    } else if (ObjectCode.refersToGetter(lambda)
        && RETURNS_NUMBER.matcher(body.getDesc()).matches()) {
      hash(lambda, code.argumentPathsOf(lambda), body.getName() + body.getDesc(), false);
    } else {
      read(code.bodyOf(lambda));
    }
  }

  private static boolean isHashOfRecord(Instruction instruction) {
    return instruction.node instanceof InvokeDynamicInsnNode
        && ((InvokeDynamicInsnNode) instruction.node).name.equals("hashCode");
  }

  /** An immutable class may work its hash out in its constructors. */
  private void readCachedHash(Instruction read) {
    FieldInsnNode field = (FieldInsnNode) read.node;
    if (field.desc.matches("[IJ]")
        && NAMED_HASH.matcher(field.name).matches()
        && read.sources(0).stream().anyMatch(Instruction::isThis)
        && constructedClasses.add(field.owner)) {
      code.constructorsOf(field.owner)
          .map(constructor -> constructor.instructions())
          .filter(body -> body.stream().anyMatch(each -> computes(each, field)))
          .forEach(this::read);
    }
  }

  private static boolean computes(Instruction store, FieldInsnNode field) {
    return store.opcode() == Opcodes.PUTFIELD
        && ((FieldInsnNode) store.node).name.equals(field.name)
        && store.sources(1).stream().anyMatch(value -> value.constant() == null);
  }

  private void readCall(Instruction call) {
    MethodInsnNode target = Objects.requireNonNull(call.call());
    String method = target.name + target.desc;
    if (target.name.equals("identityHashCode") || callsIdentityHashCode(call, method)) {
      noteIdentity(call);
    } else if (target.name.equals("reflectionHashCode")) {
      readReflectionHashCode(call, target);
    } else if (call.calls(HASHES_OPERAND)) {
      hash(call, code.pathsOf(call, 0), HashCodeInputs.HASH_CODE, false);
    } else if (call.calls(HASHES_ELEMENTS)) {
      boolean deep = target.name.equals("deepHashCode");
      hash(call, code.elementPathsOf(call, 0), HashCodeInputs.HASH_CODE, deep);
    } else if (call.calls(CALLS_FUNCTION)) {
      readCalledCode(call);
    } else if (!target.owner.startsWith("java/") || method.equals(HashCodeInputs.HASH_CODE)) {
      readHelper(call, target);
    }
  }

  private void readHelper(Instruction call, MethodInsnNode target) {
    boolean returnsNumber = RETURNS_NUMBER.matcher(target.desc).matches();
    if (returnsNumber && isOnAnotherObject(call)) {
      // Which code runs depends on that object's class, so it is judged with the object in hand.
      hash(call, code.pathsOf(call, 0), target.name + target.desc, false);
    } else if (returnsNumber || NAMED_HASH.matcher(target.owner + target.name).matches()) {
      readCalledCode(call);
    }
  }

  private void readCalledCode(Instruction call) {
    read(code.calledBy(call));
    Optional<CallTargets> chosen = code.chosenAtRunTime(call);
    if (chosen.isPresent() && readingCalls.add(call.node)) {
      chosen.get().lambdas.forEach(this::readLambda);
      readingCalls.remove(call.node);
      if (chosen.get().hasUnreadableCode) {
        // Such code is taken to hash all that it is given.
        Stream<ValuePath> given =
            code.parameterPathsOf(call)
                .map(
                    path ->
                        path.equals(ValuePath.THIS)
                            ? path.fieldsNamed(Collections.emptySet())
                            : path);
        hash(call, given, HashCodeInputs.HASH_CODE, false);
      }
    }
  }

  /**
   * The {@code reflectionHashCode} of Commons Lang, whose first object is the one that it hashes.
   */
  private void readReflectionHashCode(Instruction call, MethodInsnNode target) {
    int operand =
        Arrays.asList(Type.getArgumentTypes(target.desc)).indexOf(Type.getType(Object.class));
    Set<Object> excluded = ObjectCode.textConstantsBeside(call);
    Stream<ValuePath> fields =
        code.pathsOf(call, Math.max(operand, 0))
            .flatMap(path -> path.fieldsExcept(excluded).forEachFieldOf(type));
    hash(call, fields, HashCodeInputs.HASH_CODE, true);
  }

  /** Whether this is {@code super.hashCode()}, or that of a new object, and ends in the JDK's. */
  private boolean callsIdentityHashCode(Instruction call, String method) {
    if (!method.equals(HashCodeInputs.HASH_CODE) || call.opcode() == Opcodes.INVOKESTATIC) {
      return false;
    }
    String owner =
        call.opcode() == Opcodes.INVOKESPECIAL
            ? Objects.requireNonNull(call.call()).owner
            : call.source(0).map(Instruction::newClass).orElse(null);
    return owner != null
        && code.load(owner).filter(HashCodeReader::hasIdentityHashCode).isPresent();
  }

  /** True for a call without arguments, unless it is on this object or on a new one of its own. */
  private static boolean isOnAnotherObject(Instruction call) {
    boolean isVirtual =
        call.opcode() == Opcodes.INVOKEVIRTUAL || call.opcode() == Opcodes.INVOKEINTERFACE;
    return isVirtual
        && call.operandCount() == 1
        && !call.source(0).filter(Instruction::isThis).isPresent()
        && !call.source(0)
            .map(Instruction::newClass)
            .filter(c -> !c.startsWith("java/"))
            .isPresent();
  }

  private void noteIdentity(Instruction call) {
    boolean isReturned =
        call.siblings().stream()
            .filter(each -> each.opcode() == Opcodes.IRETURN)
            .anyMatch(each -> each.sources(0).stream().anyMatch(call::isSame));
    boolean isConditional = anyInCallers(call, each -> each.node instanceof JumpInsnNode);
    boolean isOfThis = call.sources(0).stream().allMatch(Instruction::isThis);
    if (!(isReturned && isConditional && isOfThis)) {
      identityUse = IdentityUse.ALWAYS;
    } else if (identityUse == IdentityUse.NEVER) {
      identityUse = IdentityUse.AS_FALLBACK;
    }
  }

  /** For a record's generated method. */
  private void hashComponents(Instruction call) {
    String record = call.method.owner.name;
    Stream<ValuePath> paths =
        code.load(record)
            .map(Members::fields)
            .orElseGet(Stream::empty)
            .filter(field -> !Members.isStatic(field))
            .flatMap(field -> code.fieldPathsOf(call, 0, record, field.getName()));
    hash(call, paths, HashCodeInputs.HASH_CODE, false);
  }

  private void hash(Instruction call, Stream<ValuePath> paths, String method, boolean deep) {
    boolean opensArrays = deep || anyInCallers(call, HashCodeReader::testsForArray);
    paths
        .filter(path -> !isPlain(JavaTypes.raw(path.declaredType(type))))
        .forEach(
            path ->
                parts.add(
                    new HashedPart(
                        path,
                        path.isText() ? HashCodeInputs.TO_STRING : method,
                        opensArrays && !path.isText(),
                        exceptTypes(call, path))));
  }

  /** Such values cannot hold an identity, so their getters need not be called. */
  private static boolean isPlain(Class<?> type) {
    return type == String.class || type == Boolean.class || Number.class.isAssignableFrom(type);
  }

  private static boolean testsForArray(Instruction test) {
    return test.calls(IS_ARRAY)
        || (test.opcode() == Opcodes.INSTANCEOF && ((TypeInsnNode) test.node).desc.startsWith("["));
  }

  /**
   * The types of value that branch off before the call, as enums do in a helper that is careful.
   */
  private Set<Class<?>> exceptTypes(Instruction call, ValuePath path) {
    Set<Class<?>> types = new HashSet<>();
    if (anyInCallers(call, each -> each.calls(IS_ENUM))) {
      types.add(Enum.class);
    }
    withCallers(call)
        .forEach(
            step ->
                step.siblings().stream()
                    .filter(test -> test.opcode() == Opcodes.INSTANCEOF && branchesOff(test, step))
                    .filter(test -> code.pathsOf(test, 0).anyMatch(path::equals))
                    .forEach(
                        test -> code.load(((TypeInsnNode) test.node).desc).ifPresent(types::add)));
    return types;
  }

  /** Whether {@code step} cannot run for a value that passes the {@code instanceof}. */
  private static boolean branchesOff(Instruction test, Instruction step) {
    AbstractInsnNode jump = test.node.getNext();
    if (jump.getOpcode() != Opcodes.IFEQ && jump.getOpcode() != Opcodes.IFNE) {
      return false;
    }
    AbstractInsnNode ifTrue =
        jump.getOpcode() == Opcodes.IFEQ ? jump.getNext() : ((JumpInsnNode) jump).label;
    return !test.method.reaches(ifTrue, step.node, test.node, false);
  }

  private static boolean anyInCallers(Instruction call, Predicate<Instruction> test) {
    return withCallers(call).flatMap(each -> each.siblings().stream()).anyMatch(test);
  }

  private static Stream<Instruction> withCallers(Instruction call) {
    return call.caller == null
        ? Stream.of(call)
        : Stream.concat(Stream.of(call), withCallers(call.caller));
  }
}
