package dev.lockweave.invocation;

import dev.lockweave.async.JaxRsSignals;
import dev.lockweave.async.KotlinResults;
import dev.lockweave.async.ResultKind;
import dev.lockweave.rules.ReleaseMode;
import dev.lockweave.rules.Rule;
import java.lang.invoke.MethodType;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A selected method. It is described by name, because reflecting on a class's methods fails if any
 * of them mentions a class that is absent.
 */
public final class TargetMethod {
  public final Class<?> type;

  /** The class that keys name. The name of a generated {@link #type} differs between nodes. */
  final Class<?> sourceType;

  public final String name;
  public final String descriptor;
  public final boolean isStatic;
  final boolean mayTakeAsyncResponse;

  /** Known from the declared type, or else from the first such result. */
  volatile boolean mayReturnCompletableFuture;

  private volatile @Nullable Class<?> returnType;
  private volatile @Nullable Class<?> valueType;

  public TargetMethod(Class<?> type, String name, String descriptor, boolean isStatic) {
    this(type, type, name, descriptor, isStatic);
  }

  public TargetMethod(
      Class<?> type, Class<?> sourceType, String name, String descriptor, boolean isStatic) {
    this.type = type;
    this.sourceType = sourceType;
    this.name = name;
    this.descriptor = descriptor;
    this.isStatic = isStatic;
    this.mayTakeAsyncResponse = JaxRsSignals.isMentionedIn(descriptor);
    this.mayReturnCompletableFuture =
        descriptor.endsWith(")Ljava/util/concurrent/CompletableFuture;")
            || descriptor.endsWith(")Ljava/util/concurrent/CompletionStage;")
            || descriptor.endsWith(")Ljava/util/concurrent/Future;");
  }

  /** Throws {@link TypeNotPresentException} if the application lacks the class. */
  public Class<?> returnType() {
    Class<?> known = returnType;
    if (known == null) {
      String returnOnly = "(" + descriptor.substring(descriptor.indexOf(')'));
      known = MethodType.fromMethodDescriptorString(returnOnly, type.getClassLoader()).returnType();
      returnType = known;
    }
    return known;
  }

  /** The type of the value that the caller gets. For a suspend function it is not the JVM's. */
  public Class<?> valueType() {
    Class<?> known = valueType;
    if (known == null) {
      known =
          resultKind() == ResultKind.SUSPENDING
              ? KotlinResults.valueTypeOf(type, name, descriptor)
              : returnType();
      valueType = known;
    }
    return known;
  }

  ResultKind resultKind() {
    try {
      return ResultKind.ofDeclared(returnType(), descriptor);
    } catch (TypeNotPresentException | LinkageError absent) {
      // The method can return nothing but null.
      return ResultKind.EAGER;
    }
  }

  /** Why the rule's lock could not be held for as long as this method's work lasts, if so. */
  public Optional<String> whyResultIsUnsupported(Rule rule) {
    if (rule.release == ReleaseMode.ON_RETURN || resultKind() != ResultKind.UNSUPPORTED) {
      return Optional.empty();
    }
    return Optional.of(describeUnsupported(returnType()));
  }

  String describeUnsupported(Class<?> resultType) {
    return this
        + " returns "
        + resultType.getName()
        + ", so the agent cannot see when its work ends. Lock a method that returns when the"
        + " work is done, a suspend function, or one that returns a CompletionStage, a Future, a Mono or a Flux"
        + " (Reactor 3.4 or later)";
  }

  @Override
  public String toString() {
    return sourceType.getName() + '#' + name;
  }
}
