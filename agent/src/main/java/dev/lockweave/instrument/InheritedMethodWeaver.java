package dev.lockweave.instrument;

import dev.lockweave.host.DaemonThreads;
import dev.lockweave.host.Supertypes;
import dev.lockweave.instrument.match.ClassMatch;
import dev.lockweave.instrument.match.MatchedMethod;
import dev.lockweave.instrument.match.MethodDeclaration;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Weaves the methods of a class that is already loaded, because a subclass that came later makes
 * them the implementations of selected methods.
 *
 * <p>That cannot be done while the subclass loads. To weave the superclass the JVM must verify it,
 * and verifying it may need the subclass, or may be what is loading the subclass. So the subclass
 * gets the {@link InitializerAdvice}, which comes back here before it has an instance.
 */
final class InheritedMethodWeaver {
  private static final long TIMEOUT_SECONDS = 30;
  private static final int MAX_ATTEMPTS = 3;

  private final Instrumentation instrumentation;
  private final LoaderRegistry loaders;
  private final InitializerTransformer initializers;
  private final PendingDefinitions pending;
  private final LogOnce log;

  InheritedMethodWeaver(
      Instrumentation instrumentation,
      LoaderRegistry loaders,
      PendingDefinitions pending,
      LogOnce log) {
    this.instrumentation = instrumentation;
    this.loaders = loaders;
    this.initializers = new InitializerTransformer(instrumentation);
    this.pending = pending;
    this.log = log;
  }

  /**
   * Whether the method's class may be loaded without it being woven. Which loader a subclass will
   * get that class from is not known before the JVM has asked.
   */
  boolean mayBeUnwoven(MatchedMethod inherited) {
    MethodDeclaration method = inherited.method;
    return loaders.all().stream()
        .anyMatch(loader -> loader.defines(method.owner) && !loader.isInPlace(method));
  }

  /** Returns a class file that calls {@link #weaveFor} before its class has an instance. */
  byte[] weaveBeforeFirstInstance(LoaderState loader, String className, byte[] classFile) {
    return initializers.advise(loader.classLoader(), className, classFile);
  }

  /**
   * Whether a class that is about to be loaded must be woven again, because of a supertype that
   * could not be read until the JVM had loaded it.
   */
  boolean wasWovenTooEarly(Class<?> type, List<WeavingPlan> plans) {
    if (!loaders.of(type).removeUndecidedClass(type.getName())) {
      return false;
    }
    for (WeavingPlan plan : plans) {
      ClassMatch match = match(type, plan);
      if (!plan.isRetired()
          && (!match.weavingErrors().isEmpty()
              || (plan.register(type.getName(), match).stream().anyMatch(this::mayBeUnwoven)
                  && !initializers.isAdvised(type.getClassLoader(), type.getName())))) {
        return true;
      }
    }
    return false;
  }

  /**
   * Weaves the methods that a class inherits and selects. The class is being initialized, so the
   * JVM has verified its supertypes.
   *
   * @throws LinkageError if the class would have a method that runs without its lock
   */
  void weaveFor(Class<?> subtype, WeavingPlan plan) {
    List<MatchedMethod> inherited =
        plan.register(LoadedClasses.nameInFile(subtype), match(subtype, plan));
    for (Class<?> owner : Supertypes.of(subtype)) {
      List<MatchedMethod> unwoven = new ArrayList<>(inherited);
      unwoven.removeIf(
          matched ->
              !matched.method.owner.equals(owner.getName())
                  || loaders.of(owner).isInPlace(matched.method));
      try {
        weave(owner, unwoven, plan);
      } catch (ExecutionException | TimeoutException e) {
        String message = "The inherited " + unwoven.get(0).method + " cannot be woven: " + e;
        if (unwoven.stream().noneMatch(MatchedMethod::isRequired)) {
          log.warn(message);
        } else if (!plan.refuse(Collections.singleton(message))) {
          log.error(message + " " + subtype.getName() + " would run without its lock.");
          throw new LinkageError("Lockweave cannot lock a method of " + subtype.getName(), e);
        }
      }
    }
  }

  private ClassMatch match(Class<?> type, WeavingPlan plan) {
    return loaders.match(type, plan.criteria());
  }

  /** The JVM passes over a transformer for which it has no memory, and reports success. */
  private void weave(Class<?> owner, List<MatchedMethod> methods, WeavingPlan plan)
      throws ExecutionException, TimeoutException {
    LoaderState loader = loaders.of(owner);
    Set<String> ids = MatchedMethod.ids(methods);
    for (int attempt = 0; !ids.isEmpty() && !plan.isRetired(); attempt++) {
      if (attempt == MAX_ATTEMPTS) {
        throw outOfMemory(owner);
      }
      retransform(owner);
      if (loader.wovenMethods(owner.getName()).containsAll(ids)) {
        loader.confirmInPlace(ids);
        return;
      }
    }
  }

  /** Uses another thread, because the JVM does not call a transformer from inside itself. */
  private void retransform(Class<?> owner) throws ExecutionException, TimeoutException {
    FutureTask<Boolean> task =
        new FutureTask<>(
            () -> {
              instrumentation.retransformClasses(owner);
              return true;
            });
    int resourceFailures = pending.resourceFailures();
    DaemonThreads.named("weaver").newThread(task).start();
    try {
      awaitUninterruptibly(task, owner.getClassLoader());
    } catch (ExecutionException e) {
      if (!(e.getCause() instanceof OutOfMemoryError)
          && pending.resourceFailures() == resourceFailures) {
        throw e;
      }
      throw outOfMemory(owner);
    }
  }

  private static OutOfMemoryError outOfMemory(Class<?> owner) {
    return new OutOfMemoryError("There was no memory to weave " + owner.getName());
  }

  /**
   * To redefine a class the JVM locks its loader, unless that is parallel capable, and this thread
   * holds that lock if it is the loader's code that uses the subclass. Waiting releases it.
   */
  private static void awaitUninterruptibly(Future<?> task, @Nullable ClassLoader loader)
      throws ExecutionException, TimeoutException {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(TIMEOUT_SECONDS);
    boolean interrupted = false;
    try {
      while (true) {
        try {
          while (loader != null
              && Thread.holdsLock(loader)
              && !task.isDone()
              && deadline - System.nanoTime() > 0) {
            loader.wait(1);
          }
          task.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
          return;
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
