package dev.lockweave.instrument;

import dev.lockweave.host.DaemonThreads;
import dev.lockweave.instrument.match.MatchedMethod;
import dev.lockweave.instrument.match.MethodDeclaration;
import java.lang.instrument.Instrumentation;
import java.util.Collections;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Weaves a method of a class that is already loaded, because a subclass that is being loaded makes
 * it the implementation of a selected method.
 */
final class InheritedMethodWeaver {
  private static final long TIMEOUT_SECONDS = 30;
  private static final int MAX_ATTEMPTS = 3;

  private final Instrumentation instrumentation;
  private final LoaderRegistry loaders;
  private final PendingDefinitions pending;
  private final LogOnce log;

  /** The transformer records a method as woven before the JVM has put the new code in place. */
  private final Set<String> unconfirmed = ConcurrentHashMap.newKeySet();

  InheritedMethodWeaver(
      Instrumentation instrumentation,
      LoaderRegistry loaders,
      PendingDefinitions pending,
      LogOnce log) {
    this.instrumentation = instrumentation;
    this.loaders = loaders;
    this.pending = pending;
    this.log = log;
  }

  void weave(MatchedMethod inherited) {
    MethodDeclaration method = inherited.method;
    if (loaders.all().stream()
        .noneMatch(loader -> loader.defines(method.owner) && isUnwoven(loader, method))) {
      return;
    }
    for (Class<?> type : LoadedClasses.weavable(instrumentation)) {
      if (type.getName().equals(method.owner) && isUnwoven(loaders.of(type), method)) {
        try {
          // The JVM passes over a transformer for which it has no memory, and reports success.
          for (int attempt = 1; !retransform(type, method); attempt++) {
            if (attempt == MAX_ATTEMPTS) {
              throw outOfMemory(method);
            }
          }
        } catch (ExecutionException | TimeoutException e) {
          String message = "The inherited " + method + " cannot be woven: " + e;
          if (inherited.isRequired()) {
            throw new WeavingException(Collections.singleton(message));
          }
          log.warn(message);
        }
      }
    }
  }

  private boolean isUnwoven(LoaderState loader, MethodDeclaration method) {
    return !loader.wovenMethods(method.owner).contains(method.id)
        || unconfirmed.contains(method.id);
  }

  /**
   * Returns whether the method is now woven. It uses another thread, because the JVM does not call
   * a transformer from inside itself.
   */
  private boolean retransform(Class<?> owner, MethodDeclaration method)
      throws ExecutionException, TimeoutException {
    FutureTask<Boolean> task =
        new FutureTask<>(
            () -> {
              instrumentation.retransformClasses(owner);
              return true;
            });
    int resourceFailures = pending.resourceFailures();
    unconfirmed.add(method.id);
    DaemonThreads.named("weaver").newThread(task).start();
    try {
      awaitUninterruptibly(task, owner.getClassLoader());
    } catch (ExecutionException e) {
      if (!(e.getCause() instanceof OutOfMemoryError)
          && pending.resourceFailures() == resourceFailures) {
        throw e;
      }
      throw outOfMemory(method);
    }
    unconfirmed.remove(method.id);
    return loaders.of(owner).wovenMethods(method.owner).contains(method.id);
  }

  private static OutOfMemoryError outOfMemory(MethodDeclaration method) {
    return new OutOfMemoryError("There was no memory to weave " + method);
  }

  /**
   * To redefine a class the JVM locks its loader, unless that is parallel capable, and this thread
   * may hold that lock. Waiting on the loader releases it, which the JVM allows during a load.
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
