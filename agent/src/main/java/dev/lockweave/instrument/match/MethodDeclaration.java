package dev.lockweave.instrument.match;

import dev.lockweave.rules.MethodPattern;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/** A method as its class file declares it. Equal by {@link #id}. */
public final class MethodDeclaration {
  /** The binary name of the declaring class. */
  public final String owner;

  public final String name;
  public final String descriptor;
  public final int access;

  /** Empty if they were compiled out. */
  public final List<String> argumentNames;

  /**
   * The explicit attributes of each annotation, by its class's name. An array is a list, a nested
   * annotation a map, and an enum constant or a class its name.
   */
  public final Map<String, Map<String, Object>> annotations;

  /** The same for each parameter; empty if none has an annotation. */
  final List<Map<String, Map<String, Object>>> parameterAnnotations;

  /** For a bridge, the descriptor of the method of the same name that it calls. */
  final @Nullable String bridgesTo;

  /** Unique within a class loader, and what woven code passes to name its method. */
  public final String id;

  MethodDeclaration(
      String owner,
      String name,
      String descriptor,
      int access,
      List<String> argumentNames,
      Map<String, Map<String, Object>> annotations,
      List<Map<String, Map<String, Object>>> parameterAnnotations,
      @Nullable String bridgesTo) {
    this.owner = owner;
    this.name = name;
    this.descriptor = descriptor;
    this.access = access;
    this.argumentNames = argumentNames;
    this.annotations = annotations;
    this.parameterAnnotations = parameterAnnotations;
    this.bridgesTo = bridgesTo;
    this.id = owner + "." + name + descriptor;
  }

  /** As {@link Class#getTypeName} gives them. */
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

  /** Whether it is in the source code, so that a rule can mean it. */
  public boolean isWritten() {
    return (access & Opcodes.ACC_SYNTHETIC) == 0 && bridgesTo == null;
  }

  public boolean isVirtual() {
    return !isStatic() && !Modifier.isPrivate(access);
  }

  boolean canBeOverriddenIn(String className) {
    return Modifier.isPublic(access)
        || Modifier.isProtected(access)
        || packageOf(owner).equals(packageOf(className));
  }

  boolean matches(MethodPattern pattern) {
    return isWritten() && pattern.matchesName(name) && pattern.matchesParameters(parameterTypes());
  }

  /** Its name and simple parameter types, as a rule would give them: {@code pay(String, long)}. */
  public String signature() {
    return parameterTypes().stream()
        .map(type -> type.substring(type.lastIndexOf('.') + 1))
        .collect(Collectors.joining(", ", name + "(", ")"));
  }

  private static String packageOf(String className) {
    return className.substring(0, className.lastIndexOf('.') + 1);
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
    return owner + "#" + signature();
  }
}
