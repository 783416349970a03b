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
import java.util.concurrent.ConcurrentHashMap;

/**
 * Finds out whether a method reference may have made objects before it was woven. Those objects are
 * not wrapped, and nothing can lock the calls that go through them.
 */
final class EarlierInstanceCheck {
  /**
   * By a lambda's class, the ids of the references of which it is known to have no unwrapped
   * object.
   */
  private static final ClassValue<Set<String>> RULED_OUT =
      new ClassValue<Set<String>>() {
        @Override
        protected Set<String> computeValue(Class<?> type) {
          return ConcurrentHashMap.newKeySet();
        }
      };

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

  /**
   * Saves for the next attach what is known at a detach. Threads that first evaluate a reference at
   * the same time each generate a class, and the spare ones would look as if they had unwrapped
   * objects.
   */
  static void rememberWrappedReferences(Instrumentation instrumentation, LoaderRegistry loaders) {
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (MethodReferenceWrapper.isLambdaClass(type)) {
        String owner = type.getName().substring(0, type.getName().indexOf("$$Lambda"));
        LoaderState loader = loaders.of(type);
        loader.wrappedReferences(owner).stream()
            .filter(id -> loader.areAllObjectsWrapped(owner, id))
            .forEach(id -> RULED_OUT.get(type).add(id));
      }
    }
  }

  /** Why calls through this reference could run unlocked, if they could. */
  Optional<String> whyUnreachable(Class<?> owner, LambdaExpression reference) {
    if (unwrappedLambdaClasses.stream()
        .anyMatch(
            type ->
                couldBelongTo(type, owner, reference.site)
                    && !RULED_OUT.get(type).contains(reference.method.id))) {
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
