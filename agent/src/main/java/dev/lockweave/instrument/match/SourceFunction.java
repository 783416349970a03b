package dev.lockweave.instrument.match;

import dev.lockweave.invocation.ArgumentLayout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;

/** What the source code declares where the class file has one method. */
final class SourceFunction {
  enum FunctionKind {
    FUNCTION,
    /** A getter or setter, which has the name of its property. */
    ACCESSOR,
    /** Its body is copied into its callers. */
    INLINE,
    /** The compiler made it, but did not mark it as synthetic. */
    GENERATED,
    /** The compiler made it, and marked it as synthetic. */
    SYNTHETIC
  }

  final String name;
  final FunctionKind kind;

  /** Each way in which the source code may spell the parameter types, beside the JVM's own. */
  final List<List<String>> parameterSpellings;

  /** Empty if they were compiled out. */
  final List<String> argumentNames;

  final ArgumentLayout layout;

  /** The method that has the body, where the compiler made this one only to call that. */
  final @Nullable Handle forwardsTo;

  SourceFunction(
      String name,
      FunctionKind kind,
      List<List<String>> parameterSpellings,
      List<String> argumentNames,
      ArgumentLayout layout,
      @Nullable Handle forwardsTo) {
    this.name = name;
    this.kind = kind;
    this.parameterSpellings = parameterSpellings;
    this.argumentNames = argumentNames;
    this.layout = layout;
    this.forwardsTo = forwardsTo;
  }

  /** The method as the class file has it, but for the continuation of a suspend function. */
  static SourceFunction of(MethodReader method) {
    return of(method, method.name, method.name, 0);
  }

  /** As {@link #of(MethodReader)}, under other names and without the first parameters. */
  static SourceFunction of(MethodReader method, String name, String digestName, int first) {
    int end = method.parameterCount() - (MethodDeclaration.isSuspend(method.descriptor) ? 1 : 0);
    List<String> names = method.parameterNames();
    ArgumentLayout.Receiver receiver =
        method.isStatic() ? ArgumentLayout.Receiver.NONE : ArgumentLayout.Receiver.THIS;
    return new SourceFunction(
        name,
        method.isSynthetic() ? FunctionKind.SYNTHETIC : FunctionKind.FUNCTION,
        Collections.emptyList(),
        names.isEmpty() ? Collections.emptyList() : new ArrayList<>(names.subList(first, end)),
        new ArgumentLayout(digestName, first, end - first, receiver),
        null);
  }

  SourceFunction forwardingTo(@Nullable Handle target) {
    return new SourceFunction(name, kind, parameterSpellings, argumentNames, layout, target);
  }

  SourceFunction as(FunctionKind other) {
    return new SourceFunction(name, other, parameterSpellings, argumentNames, layout, forwardsTo);
  }
}
