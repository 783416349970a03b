package dev.lockweave.instrument;

import dev.lockweave.host.DaemonThreads;
import dev.lockweave.instrument.match.MethodDeclaration;
import java.lang.instrument.Instrumentation;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Weaves a method of a class that is already loaded, because a subclass that is being loaded turns
 * it into the implementation of a selected method.
 */
final class InheritedMethodWeaver {
  private static final long PATIENCE_SECONDS = 30;

  private final Instrumentation instrumentation;
  private final LoaderRegistry domains;

  /** The transformer counts a method as woven before the JVM has put the new code in place. */
  private final Set<String> unconfirmed = ConcurrentHashMap.newKeySet();

  InheritedMethodWeaver(Instrumentation instrumentation, LoaderRegistry domains) {
    this.instrumentation = instrumentation;
    this.domains = domains;
  }

  void weave(List<MethodDeclaration> borrowed) {
    for (MethodDeclaration method : borrowed) {
      boolean lacking =
          domains.all().stream()
              .anyMatch(domain -> domain.defines(method.owner) && lacks(domain, method));
      if (lacking) {
        for (Class<?> type : LoaderRegistry.loaded(instrumentation)) {
          if (type.getName().equals(method.owner) && lacks(domains.of(type), method)) {
            unconfirmed.add(method.id);
            retransform(type, method);
            unconfirmed.remove(method.id);
          }
        }
      }
    }
  }

  private boolean lacks(LoaderState domain, MethodDeclaration method) {
    return !domain.woven(method.owner).contains(method.id) || unconfirmed.contains(method.id);
  }

  /** On another thread, because the JVM does not call a transformer from inside itself. */
  private void retransform(Class<?> owner, MethodDeclaration method) {
    FutureTask<Boolean> task =
        new FutureTask<>(
            () -> {
              instrumentation.retransformClasses(owner);
              return true;
            });
    DaemonThreads.named("lender").newThread(task).start();
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
    boolean interrupted = false;
    try {
      while (true) {
        try {
          await(task, owner.getClassLoader(), deadline);
          return;
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } catch (ExecutionException | TimeoutException e) {
      throw new WeavingException(
          Collections.singleton("The inherited " + method + " cannot be woven: " + e));
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /**
   * To redefine a class the JVM locks its loader, unless that is parallel capable, and this thread
   * then holds that lock. Waiting on the loader lends it, which the JVM allows during a load.
   */
  private static void await(Future<?> task, @Nullable ClassLoader loader, long deadline)
      throws InterruptedException, ExecutionException, TimeoutException {
    if (loader != null && Thread.holdsLock(loader)) {
      while (!task.isDone() && deadline - System.nanoTime() > 0) {
        loader.wait(1);
      }
    }
    task.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
  }
}
