package dev.lockweave.instrument;

import dev.lockweave.instrument.match.LambdaCallSite;
import dev.lockweave.instrument.match.LambdaExpression;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Finds out whether a method reference may have made objects before it was woven. Those objects are
 * not wrapped, and nothing can lock the calls that go through them.
 */
final class EarlierInstanceCheck {
  private final List<Class<?>> unwrappedLambdaClasses = new ArrayList<>();

  /** Each as the class's name, a dot and the method's name. */
  private final Set<String> runningMethods = new HashSet<>();

  /** To be created after the weaving, so that no object can be made unnoticed in between. */
  EarlierInstanceCheck(Instrumentation instrumentation) {
    for (StackTraceElement[] stack : Thread.getAllStackTraces().values()) {
      for (StackTraceElement frame : stack) {
        runningMethods.add(frame.getClassName() + "." + frame.getMethodName());
      }
    }
    // The JVM generates a reference's class when the reference is first evaluated.
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (MethodReferenceWrapper.isLambdaClass(type) && MethodReferenceWrapper.of(type) == null) {
        unwrappedLambdaClasses.add(type);
      }
    }
  }

  /** Why calls through this reference could run unlocked, if they could. */
  Optional<String> whyUnreachable(Class<?> owner, LambdaExpression reference) {
    if (unwrappedLambdaClasses.stream()
        .anyMatch(type -> couldBelongTo(type, owner, reference.site))) {
      return Optional.of(
          "the application has already evaluated it, or another lambda of that type in its class");
    }
    // A call that is under way goes on in the code that it began in.
    return runningMethods.contains(owner.getName() + "." + reference.creator.name)
        ? Optional.of("the method that evaluates it is running")
        : Optional.empty();
  }

  /** A lambda's class does not say which expression it is for, so one that is alike counts too. */
  private static boolean couldBelongTo(Class<?> lambdaClass, Class<?> owner, LambdaCallSite site) {
    List<String> captured = new ArrayList<>(site.capturedTypes);
    Collections.sort(captured);
    return lambdaClass.getName().startsWith(owner.getName() + "$$Lambda")
        && Objects.equals(lambdaClass.getClassLoader(), owner.getClassLoader())
        && Arrays.stream(lambdaClass.getInterfaces())
            .anyMatch(type -> type.getName().equals(site.interfaces.get(0)))
        && MethodReferenceWrapper.capturedTypes(lambdaClass).equals(captured);
  }
}
