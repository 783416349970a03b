package dev.lockweave.instrument.match;

import java.lang.invoke.LambdaMetafactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;

/** An {@code invokedynamic} instruction that makes a lambda or a method reference. */
public final class LambdaCallSite {
  static final String FACTORY = "java/lang/invoke/LambdaMetafactory";

  /** The name of the interface method that it implements. */
  public final String methodName;

  /** The lambda's body, or the method referred to. */
  public final Handle implementation;

  /** The functional interface, then any others of an intersection type. */
  public final List<String> interfaces = new ArrayList<>();

  public final List<String> capturedTypes = new ArrayList<>();

  /** The interface method's descriptor, with the type arguments of this site filled in. */
  public final String typedDescriptor;

  /** The descriptors under which it can be called. */
  final List<String> descriptors = new ArrayList<>();

  private final List<Object> instruction;

  /** The arguments are as {@link LambdaMetafactory#altMetafactory} documents them. */
  private LambdaCallSite(String name, String descriptor, List<Object> arguments) {
    this.instruction = Arrays.asList(name, descriptor, arguments);
    this.methodName = name;
    Iterator<Object> next = arguments.iterator();
    Type erased = (Type) next.next();
    this.implementation = (Handle) next.next();
    Type typed = (Type) next.next();
    Type returned =
        (isReference(typed.getReturnType()) && isReference(erased.getReturnType()) ? typed : erased)
            .getReturnType();
    this.typedDescriptor = Type.getMethodDescriptor(returned, typed.getArgumentTypes());
    interfaces.add(Type.getReturnType(descriptor).getClassName());
    descriptors.add(erased.getDescriptor());
    for (Type captured : Type.getArgumentTypes(descriptor)) {
      capturedTypes.add(captured.getClassName());
    }
    int flags = next.hasNext() ? (Integer) next.next() : 0;
    if ((flags & LambdaMetafactory.FLAG_MARKERS) != 0) {
      for (int left = (Integer) next.next(); left > 0; left--) {
        interfaces.add(((Type) next.next()).getClassName());
      }
    }
    if ((flags & LambdaMetafactory.FLAG_BRIDGES) != 0) {
      for (int left = (Integer) next.next(); left > 0; left--) {
        descriptors.add(((Type) next.next()).getDescriptor());
      }
    }
  }

  /** Null if the instruction does something else, such as joining strings. */
  public static @Nullable LambdaCallSite of(
      String name, String descriptor, Handle bootstrap, Object[] arguments) {
    return bootstrap.getOwner().equals(FACTORY)
        ? new LambdaCallSite(name, descriptor, Arrays.asList(arguments))
        : null;
  }

  private static boolean isReference(Type type) {
    return type.getSort() >= Type.ARRAY;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof LambdaCallSite
        && instruction.equals(((LambdaCallSite) other).instruction);
  }

  @Override
  public int hashCode() {
    return instruction.hashCode();
  }
}
