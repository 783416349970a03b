package dev.lockweave.invocation;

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
  public final String name;
  public final String descriptor;
  public final boolean isStatic;
  private volatile @Nullable Class<?> returnType;

  public TargetMethod(Class<?> type, String name, String descriptor, boolean isStatic) {
    this.type = type;
    this.name = name;
    this.descriptor = descriptor;
    this.isStatic = isStatic;
  }

  int arity() {
    return descriptor
        .substring(1, descriptor.indexOf(')'))
        .replaceAll("\\[*(L[^;]*;|.)", "a")
        .length();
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

  ResultKind resultKind() {
    try {
      return ResultKind.of(returnType(), descriptor);
    } catch (TypeNotPresentException | LinkageError absent) {
      // The method can return nothing but null.
      return ResultKind.VALUE;
    }
  }

  /** Why the rule's lock could not be held for as long as this method's work lasts, if so. */
  public Optional<String> whyResultIsUnsupported(Rule rule) {
    if (rule.release == ReleaseMode.ON_RETURN || resultKind() != ResultKind.UNSUPPORTED) {
      return Optional.empty();
    }
    return Optional.of(
        this
            + (ResultKind.isSuspending(descriptor)
                ? " is a suspend function"
                : " returns " + returnType().getName())
            + ", so the agent cannot see when its work ends. Lock a method that returns when the"
            + " work is done, or a CompletionStage, a Future, a Mono or a Flux (Reactor 3.4 or"
            + " later). Or say 'release: on-return' to hold the lock only until it returns");
  }

  @Override
  public String toString() {
    return type.getName() + '#' + name;
  }
}
