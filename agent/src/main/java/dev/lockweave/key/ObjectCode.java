package dev.lockweave.key;

import dev.lockweave.bytecode.ClassFiles;
import dev.lockweave.bytecode.ClassIndex;
import dev.lockweave.bytecode.Instruction;
import dev.lockweave.bytecode.MethodCode;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Member;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * The bytecode that runs for an object of one class. It follows calls into the application's other
 * methods, and tells where in the object a value that the code uses comes from.
 */
final class ObjectCode {
  /** Bounds the work for code that calls deep into a library. */
  private static final int MAX_CALLS = 2_000;

  private static final Pattern GIVES_ELEMENT =
      Pattern.compile("java/util/\\w*(Iterator\\.next|(List|Map)\\.get)");

  private static final Pattern KEEPS_ELEMENTS =
      Pattern.compile(".*\\.(iterator|stream)|java/util/stream/Stream\\.(filter|sorted|distinct)");
  private static final Pattern RETURNS_CONTAINER =
      Pattern.compile(".*\\)Ljava/(util/.*(List|Set|Map|Entry|Optional|Stream)|lang/Object);");

  private static final Pattern MAKES_TEXT =
      Pattern.compile("java/.*\\.toString|java/lang/String\\..*");
  private static final Pattern RETURNS_TEXT = Pattern.compile(".*\\)(Ljava/lang/String;|\\[B)");
  private static final Pattern APPENDS =
      Pattern.compile("java/lang/StringBu\\w+\\.(append|<init>)");
  private static final Pattern READS_BY_REFLECTION =
      Pattern.compile("java/lang/reflect/(Field\\.get|Method\\.invoke)");
  private static final Pattern FINDS_FIELD =
      Pattern.compile("java/lang/Class\\.get(Declared)?Field");

  private final Class<?> type;
  private final ClassIndex classes = new ClassIndex(this::classFile);
  private final Set<List<?>> tracing = new HashSet<>();
  private final Map<ValuePath, Set<Class<?>>> knownClasses;
  private final Set<ValuePath> receivers = new HashSet<>();

  /** By the instruction that creates a lambda, the last call that was found to run it. */
  private final Map<AbstractInsnNode, Instruction> callOfLambda = new HashMap<>();

  private int calls;

  ObjectCode(Class<?> type) {
    this(type, Collections.emptyMap());
  }

  /** {@code knownClasses} has the classes of the values at some paths, in one particular object. */
  ObjectCode(Class<?> type, Map<ValuePath, Set<Class<?>>> knownClasses) {
    this.type = type;
    this.knownClasses = knownClasses;
  }

  /** The values whose classes decide what the calls that were followed so far will run. */
  Set<ValuePath> receivers() {
    return receivers;
  }

  /** The object's own method. A class that was generated at run time counts as its superclass. */
  Optional<MethodCode> method(String name, String descriptor) {
    Class<?> written = type;
    while (written != null && !classes.declaration(Type.getInternalName(written)).isPresent()) {
      written = written.getSuperclass();
    }
    return written == null
        ? Optional.empty()
        : classes.method(Type.getInternalName(written), name, descriptor);
  }

  Stream<MethodCode> constructorsOf(String owner) {
    return classes.methodsOf(owner).stream().filter(each -> each.node.name.equals("<init>"));
  }

  /** The code that a call runs. It is empty for the JDK's methods and for a recursive call. */
  List<Instruction> calledBy(Instruction call) {
    MethodInsnNode target = Objects.requireNonNull(call.call());
    Optional<CallTargets> chosen = chosenAtRunTime(call);
    if (chosen.isPresent()) {
      List<Instruction> code = new ArrayList<>();
      chosen.get().methods.forEach(method -> code.addAll(enter(Optional.of(method), call)));
      return code;
    } else if (!isOverridable(call)) {
      return enter(classes.method(target.owner, target.name, target.desc), call);
    }
    String created = call.source(0).map(Instruction::newClass).orElse(null);
    return enter(
        created == null
            ? method(target.name, target.desc)
            : classes.method(created, target.name, target.desc),
        call);
  }

  /** Empty if the code alone tells which method the call runs. */
  Optional<CallTargets> chosenAtRunTime(Instruction call) {
    if (!isOverridable(call)
        || call.source(0).filter(each -> each.isThis() || each.newClass() != null).isPresent()) {
      return Optional.empty();
    }
    List<ValuePath> paths = pathsOf(call, 0).collect(Collectors.toList());
    receivers.addAll(paths);
    CallTargets targets = new CallTargets(call, paths, knownClasses, classes);
    targets.lambdas.forEach(lambda -> callOfLambda.put(lambda.node, call));
    return Optional.of(targets);
  }

  private boolean isOverridable(Instruction call) {
    MethodInsnNode target = Objects.requireNonNull(call.call());
    return (call.opcode() == Opcodes.INVOKEVIRTUAL || call.opcode() == Opcodes.INVOKEINTERFACE)
        && !classes
            .method(target.owner, target.name, target.desc)
            .filter(declared -> (declared.node.access & Opcodes.ACC_PRIVATE) != 0)
            .isPresent();
  }

  /** Where the operands of a call come from, apart from its receiver. */
  Stream<ValuePath> parameterPathsOf(Instruction call) {
    return contentsOf(call, call.opcode() == Opcodes.INVOKESTATIC ? 0 : 1);
  }

  /** The body of a lambda, of whose values only the captured ones are known. */
  List<Instruction> bodyOf(Instruction lambda) {
    Handle body = Objects.requireNonNull(lambda.lambdaBody());
    boolean receiverIsKnown = body.getTag() == Opcodes.H_INVOKESTATIC || lambda.operandCount() > 0;
    return receiverIsKnown
        ? enter(classes.method(body.getOwner(), body.getName(), body.getDesc()), lambda)
        : Collections.emptyList();
  }

  private List<Instruction> enter(Optional<MethodCode> method, Instruction call) {
    boolean follows = method.isPresent() && ++calls <= MAX_CALLS;
    for (Instruction outer = call; follows && outer != null; outer = outer.caller) {
      follows = !outer.method.equals(method.get());
    }
    return follows ? method.get().instructions(call, call.operandCount()) : Collections.emptyList();
  }

  /** Where an operand comes from. A value that cannot be traced has no path. */
  Stream<ValuePath> pathsOf(Instruction user, int operand) {
    return eachSource(user, operand, this::pathsOf);
  }

  /** As {@link #pathsOf}, for the elements of an array or a collection. */
  Stream<ValuePath> elementPathsOf(Instruction user, int operand) {
    return eachSource(user, operand, this::elementPathsOf);
  }

  private Stream<ValuePath> elementPathsOf(Instruction container) {
    if (container.opcode() == Opcodes.ANEWARRAY) {
      return storedIn(container.siblings(), Opcodes.AASTORE, container)
          .flatMap(store -> pathsOf(store, 2));
    } else if (makesContainer(container)) {
      return contentsOf(container, 0);
    }
    return container.calls(KEEPS_ELEMENTS) && container.opcode() != Opcodes.INVOKESTATIC
        ? elementPathsOf(container, 0)
        : pathsOf(container).map(ValuePath::elements);
  }

  /**
   * What a lambda is called with: the arguments of its call, or the elements of the stream or
   * collection that it is given to.
   */
  Stream<ValuePath> argumentPathsOf(Instruction lambda) {
    Instruction directCall = callOfLambda.get(lambda.node);
    if (directCall != null) {
      return parameterPathsOf(directCall);
    }
    return lambda.siblings().stream()
        .filter(call -> call.call() != null && call.opcode() != Opcodes.INVOKESTATIC)
        .filter(
            call ->
                IntStream.range(1, call.operandCount())
                    .anyMatch(i -> call.sources(i).stream().anyMatch(lambda::isSame)))
        .flatMap(call -> elementPathsOf(call, 0));
  }

  /** As {@link #pathsOf}, for a field of an operand. */
  Stream<ValuePath> fieldPathsOf(Instruction user, int operand, String owner, String name) {
    return eachSource(
        user,
        operand,
        object ->
            object.newClass() == null
                ? then(pathsOf(object), field(owner, name))
                : storedIn(calledBy(object.callsOnIt().get(0)), Opcodes.PUTFIELD, object)
                    .filter(store -> ((FieldInsnNode) store.node).name.equals(name))
                    .flatMap(store -> pathsOf(store, 1)));
  }

  /**
   * In a loop, a value can be its own source, so an operand that is being traced is passed over.
   */
  private Stream<ValuePath> eachSource(
      Instruction user, int operand, Function<Instruction, Stream<ValuePath>> paths) {
    List<?> place =
        Arrays.asList(user.node, operand, user.caller == null ? this : user.caller.node);
    if (!tracing.add(place)) {
      return Stream.empty();
    }
    List<ValuePath> found = new ArrayList<>();
    user.sources(operand).forEach(source -> paths.apply(source).forEach(found::add));
    tracing.remove(place);
    return found.stream().distinct();
  }

  private Stream<ValuePath> pathsOf(Instruction value) {
    String created = value.newClass();
    if (value.isThis()) {
      return Stream.of(ValuePath.THIS);
    } else if (value.isParameter()) {
      return value.caller == null ? fieldsAssignedFrom(value) : argumentPathsOf(value.caller);
    } else if (value.node instanceof FieldInsnNode) {
      FieldInsnNode field = (FieldInsnNode) value.node;
      return value.opcode() == Opcodes.GETSTATIC
          ? then(Stream.of(ValuePath.THIS), field(field.owner, field.name))
          : fieldPathsOf(value, 0, field.owner, field.name);
    } else if (value.constant() instanceof Type) {
      // Any class will do, since they all hash alike.
      return then(Stream.of(ValuePath.THIS), getter("java/lang/Object", "getClass"));
    } else if (value.opcode() == Opcodes.AALOAD || value.calls(GIVES_ELEMENT)) {
      return elementPathsOf(value, 0);
    } else if (created != null && created.startsWith("java/util/")) {
      return contentsOf(value.callsOnIt().get(0), 1);
    } else if (value.opcode() == Opcodes.INVOKEDYNAMIC && value.lambdaBody() == null) {
      // This is how text is joined from Java 9 on.
      return IntStream.range(0, value.operandCount())
          .boxed()
          .flatMap(operand -> pathsOf(value, operand))
          .map(ValuePath::text);
    }
    return value.call() == null ? Stream.empty() : resultOf(value);
  }

  private Stream<ValuePath> resultOf(Instruction call) {
    MethodInsnNode target = Objects.requireNonNull(call.call());
    if (makesContainer(call)) {
      return contentsOf(call, 0);
    } else if ((target.name + target.desc).equals(HashCodeInputs.TO_STRING)
        || (call.calls(MAKES_TEXT) && RETURNS_TEXT.matcher(target.desc).matches())) {
      return printedBy(call).map(ValuePath::text);
    } else if (call.calls(READS_BY_REFLECTION)) {
      boolean isNamed = call.sources(0).stream().allMatch(member -> member.calls(FINDS_FIELD));
      Set<Object> names = isNamed ? textConstantsBeside(call) : Collections.emptySet();
      return pathsOf(call, 1).map(path -> path.fieldsNamed(names));
    } else if (call.opcode() != Opcodes.INVOKESTATIC && target.desc.startsWith("()")) {
      // A stream or an iterator is never asked for, since reading it might consume something.
      if (call.calls(KEEPS_ELEMENTS)) {
        return Stream.empty();
      }
      Stream<ValuePath> got = then(pathsOf(call, 0), getter(target.owner, target.name));
      return target.desc.endsWith(")Ljava/lang/String;") && !target.owner.startsWith("java/")
          ? Stream.concat(got, returnedBy(calledBy(call)).filter(ValuePath::isText))
          : got;
    }
    List<Instruction> lambdas =
        chosenAtRunTime(call).map(targets -> targets.lambdas).orElseGet(ArrayList::new);
    return Stream.concat(
        returnedBy(calledBy(call)), lambdas.stream().flatMap(this::resultOfLambda));
  }

  private Stream<ValuePath> resultOfLambda(Instruction lambda) {
    Handle body = Objects.requireNonNull(lambda.lambdaBody());
    return refersToGetter(lambda)
        ? then(argumentPathsOf(lambda), getter(body.getOwner(), body.getName()))
        : returnedBy(bodyOf(lambda));
  }

  /** Whether it is a reference such as {@code Order::getId}, whose argument is the receiver. */
  static boolean refersToGetter(Instruction lambda) {
    Handle body = Objects.requireNonNull(lambda.lambdaBody());
    return (body.getTag() == Opcodes.H_INVOKEVIRTUAL || body.getTag() == Opcodes.H_INVOKEINTERFACE)
        && lambda.operandCount() == 0
        && body.getDesc().startsWith("()");
  }

  private Stream<ValuePath> returnedBy(List<Instruction> code) {
    return code.stream()
        .filter(each -> each.opcode() == Opcodes.ARETURN)
        .flatMap(each -> pathsOf(each, 0));
  }

  /** A builder holds whatever its method appends, since that is often done in a loop. */
  private Stream<ValuePath> printedBy(Instruction call) {
    if (Objects.requireNonNull(call.call()).owner.startsWith("java/lang/StringBu")) {
      return call.siblings().stream()
          .filter(each -> each.calls(APPENDS))
          .flatMap(this::parameterPathsOf);
    }
    return call.opcode() == Opcodes.INVOKESTATIC
        ? parameterPathsOf(call)
        : Stream.concat(pathsOf(call, 0), parameterPathsOf(call));
  }

  /** The names that a method can give to reflection. */
  static Set<Object> textConstantsBeside(Instruction instruction) {
    return instruction.siblings().stream()
        .map(Instruction::constant)
        .filter(String.class::isInstance)
        .collect(Collectors.toSet());
  }

  private static boolean makesContainer(Instruction instruction) {
    MethodInsnNode call = instruction.call();
    return call != null
        && instruction.opcode() == Opcodes.INVOKESTATIC
        && call.owner.startsWith("java/util/")
        && RETURNS_CONTAINER.matcher(call.desc).matches();
  }

  /** A container that the code makes, as with {@code List.of}, stands for what is put in it. */
  private Stream<ValuePath> contentsOf(Instruction call, int firstOperand) {
    Type[] parameters = Type.getArgumentTypes(Objects.requireNonNull(call.call()).desc);
    return IntStream.range(0, parameters.length)
        .boxed()
        .flatMap(
            i ->
                parameters[i].getSort() == Type.ARRAY
                    ? elementPathsOf(call, firstOperand + i)
                    : pathsOf(call, firstOperand + i));
  }

  /** A constructor's parameter stands for the field that it is kept in. */
  private Stream<ValuePath> fieldsAssignedFrom(Instruction parameter) {
    return parameter.siblings().stream()
        .filter(each -> each.opcode() == Opcodes.PUTFIELD)
        .filter(store -> store.sources(1).stream().anyMatch(parameter::isSame))
        .flatMap(
            store -> {
              FieldInsnNode field = (FieldInsnNode) store.node;
              return fieldPathsOf(store, 0, field.owner, field.name);
            });
  }

  private static Stream<Instruction> storedIn(List<Instruction> code, int opcode, Instruction in) {
    return code.stream()
        .filter(each -> each.opcode() == opcode && each.sources(0).stream().anyMatch(in::isSame));
  }

  private static Stream<ValuePath> then(Stream<ValuePath> paths, Optional<? extends Member> next) {
    return next.isPresent() ? paths.map(path -> path.then(next.get())) : Stream.empty();
  }

  private Optional<? extends Member> field(String owner, String name) {
    return load(owner)
        .flatMap(each -> Members.fields(each).filter(f -> f.getName().equals(name)).findFirst());
  }

  private Optional<? extends Member> getter(String owner, String name) {
    return load(owner)
        .flatMap(
            each ->
                Members.methods(each)
                    .filter(m -> m.getName().equals(name) && m.getParameterCount() == 0)
                    .findFirst());
  }

  Optional<Class<?>> load(String internalName) {
    try {
      return Optional.of(
          Class.forName(internalName.replace('/', '.'), false, type.getClassLoader()));
    } catch (ClassNotFoundException | LinkageError absent) {
      return Optional.empty();
    }
  }

  private byte @Nullable [] classFile(String name) {
    ClassLoader loader = type.getClassLoader();
    try (InputStream in =
        loader == null ? null : loader.getResourceAsStream(name.replace('.', '/') + ".class")) {
      return in == null ? null : ClassFiles.readAll(in);
    } catch (IOException unreadable) {
      return null;
    }
  }
}
