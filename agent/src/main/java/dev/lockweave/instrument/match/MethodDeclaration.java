package dev.lockweave.instrument.match;

import dev.lockweave.bytecode.ClassNames;
import dev.lockweave.invocation.ArgumentLayout;
import dev.lockweave.rules.MethodPattern;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** A method as its class file declares it. Two are equal if their {@link #id}s are. */
public final class MethodDeclaration {
  private static final String SUSPEND_SUFFIX =
      "Lkotlin/coroutines/Continuation;)Ljava/lang/Object;";

  /** Unique within a class loader. Woven code passes it to say which method is being called. */
  public final String id;

  /** The binary name of the declaring class. */
  public final String owner;

  /** The type of the object that it is called on: its owner, or a method reference's interface. */
  public final String receiverType;

  public final String name;
  public final String descriptor;
  public final int access;

  /** The names of the arguments that expressions see; empty if they were compiled out. */
  public final List<String> argumentNames;

  /**
   * The explicit attributes of each annotation, by its class's name. An array is a list, a nested
   * annotation a map, and an enum constant or a class its name.
   */
  public final Map<String, Map<String, Object>> annotations;

  /** The same for each parameter; empty if none has an annotation. */
  final List<Map<String, Map<String, Object>>> parameterAnnotations;

  /** For a bridge method, the method that it calls. */
  final @Nullable Handle bridgeTarget;

  final SourceFunction source;

  /** False if its argument names are only in the debugging information, or nowhere. */
  final boolean hasNamesForReflection;

  /** How a lambda is shown, since its own name means nothing to a user. */
  private final @Nullable String displayName;

  MethodDeclaration(MethodReader method, SourceFunction source) {
    this(method.id(), method, method.owner, source, null);
  }

  private MethodDeclaration(
      String id,
      MethodReader method,
      String receiverType,
      SourceFunction source,
      @Nullable String displayName) {
    this.id = id;
    this.owner = method.owner;
    this.receiverType = receiverType;
    this.name = method.name;
    this.descriptor = method.descriptor;
    this.access = method.access;
    this.argumentNames = Collections.unmodifiableList(source.argumentNames);
    this.annotations = method.annotations;
    this.parameterAnnotations = method.parameterAnnotations;
    this.bridgeTarget = method.bridgeTarget();
    this.source = source;
    this.hasNamesForReflection = method.hasNamesForReflection();
    this.displayName = displayName;
  }

  /** Stands for the method of the wrapper around a method reference. */
  static MethodDeclaration ofMethodReference(
      String id, String owner, LambdaCallSite site, String displayName) {
    MethodReader method =
        new MethodReader(owner, Opcodes.ACC_PRIVATE, site.methodName, site.typedDescriptor);
    return new MethodDeclaration(
        id, method, site.interfaces.get(0), SourceFunction.of(method), displayName);
  }

  MethodDeclaration displayedAs(String lambdaName) {
    return new MethodDeclaration(
        id, new MethodReader(owner, access, name, descriptor), owner, source, lambdaName);
  }

  public static String id(String owner, String name, String descriptor) {
    return owner + "." + name + descriptor;
  }

  static String id(Handle method) {
    return id(method.getOwner().replace('/', '.'), method.getName(), method.getDesc());
  }

  /** Whether the descriptor is that of a Kotlin suspend function. */
  public static boolean isSuspend(String descriptor) {
    return descriptor.endsWith(SUSPEND_SUFFIX);
  }

  /** The type names as {@link Class#getTypeName} gives them. */
  public List<String> parameterTypes() {
    List<String> types = new ArrayList<>();
    for (Type type : Type.getArgumentTypes(descriptor)) {
      types.add(type.getClassName());
    }
    return types;
  }

  public boolean isStatic() {
    return Modifier.isStatic(access);
  }

  public boolean isAbstract() {
    return Modifier.isAbstract(access);
  }

  /** Whether it is in the source code, so that a rule can name it. */
  public boolean isWritten() {
    return source.kind != SourceFunction.FunctionKind.SYNTHETIC && bridgeTarget == null;
  }

  public boolean isVirtual() {
    return !isStatic() && !Modifier.isPrivate(access);
  }

  boolean isInitializer() {
    return name.startsWith("<");
  }

  boolean canBeOverriddenIn(String className) {
    return Modifier.isPublic(access)
        || Modifier.isProtected(access)
        || ClassNames.packageOf(owner).equals(ClassNames.packageOf(className));
  }

  boolean matches(MethodPattern pattern) {
    return !pattern.namesLambda() && hasSignatureOf(pattern);
  }

  /** Whether the pattern spells its name and parameters, as the JVM or the source code has them. */
  boolean hasSignatureOf(MethodPattern pattern) {
    if (!isWritten() || !hasNameOf(pattern)) {
      return false;
    }
    List<String> types = parameterTypes();
    ArgumentLayout layout = source.layout;
    return pattern.matchesParameters(types)
        || pattern.matchesParameters(types.subList(layout.first, layout.first + layout.count))
        || source.parameterSpellings.stream().anyMatch(pattern::matchesParameters);
  }

  /** A wildcard stands for methods, and not for properties, constructors or lambda bodies. */
  private boolean hasNameOf(MethodPattern pattern) {
    if (pattern.hasNameWildcard()
        && (isInitializer() || source.kind == SourceFunction.FunctionKind.GENERATED)) {
      return false;
    }
    return pattern.matchesName(name)
        || (pattern.matchesName(source.name)
            && !(pattern.hasNameWildcard() && source.kind == SourceFunction.FunctionKind.ACCESSOR));
  }

  /** Its name and simple parameter types, as a rule would give them: {@code pay(String, long)}. */
  public String signature() {
    StringJoiner signature = new StringJoiner(", ", name + "(", ")");
    for (String type : parameterTypes()) {
      signature.add(type.substring(type.lastIndexOf('.') + 1));
    }
    return signature.toString();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof MethodDeclaration && id.equals(((MethodDeclaration) other).id);
  }

  @Override
  public int hashCode() {
    return id.hashCode();
  }

  @Override
  public String toString() {
    return displayName != null ? displayName : owner + "#" + signature();
  }
}
