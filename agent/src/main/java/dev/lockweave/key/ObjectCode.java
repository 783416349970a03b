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
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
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

  private final Class<?> type;
  private final ClassIndex classes = new ClassIndex(this::classFile);
  private final Set<List<?>> tracing = new HashSet<>();
  private int calls;

  ObjectCode(Class<?> type) {
    this.type = type;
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
    boolean isVirtual =
        call.opcode() == Opcodes.INVOKEVIRTUAL || call.opcode() == Opcodes.INVOKEINTERFACE;
    Optional<Instruction> receiver = isVirtual ? call.source(0) : Optional.empty();
    Optional<MethodCode> declared = classes.method(target.owner, target.name, target.desc);
    boolean isPrivate =
        declared.isPresent() && (declared.get().node.access & Opcodes.ACC_PRIVATE) != 0;
    if (isPrivate || !receiver.isPresent()) {
      return enter(declared, call);
    } else if (receiver.get().isThis()) {
      return enter(method(target.name, target.desc), call);
    }
    String created = receiver.get().newClass();
    return enter(
        created == null ? declared : classes.method(created, target.name, target.desc), call);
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

  /** What a lambda is called with: the elements of the stream or collection that it is given to. */
  Stream<ValuePath> argumentPathsOf(Instruction lambda) {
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
    }
    return value.call() == null ? Stream.empty() : resultOf(value);
  }

  private Stream<ValuePath> resultOf(Instruction call) {
    MethodInsnNode target = Objects.requireNonNull(call.call());
    if (makesContainer(call)) {
      return contentsOf(call, 0);
    } else if (call.opcode() != Opcodes.INVOKESTATIC && target.desc.startsWith("()")) {
      // A stream or an iterator is never asked for, since reading it might consume something.
      return call.calls(KEEPS_ELEMENTS)
          ? Stream.empty()
          : then(pathsOf(call, 0), getter(target.owner, target.name));
    }
    return calledBy(call).stream()
        .filter(each -> each.opcode() == Opcodes.ARETURN)
        .flatMap(each -> pathsOf(each, 0));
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
