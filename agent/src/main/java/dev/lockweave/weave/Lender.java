package dev.lockweave.weave;

import dev.lockweave.host.Daemons;
import dev.lockweave.select.Declaration;
import java.lang.instrument.Instrumentation;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Weaves a method of a class that is already loaded, because a subclass that is being loaded turns
 * it into the implementation of a selected method.
 */
final class Lender {
  private static final long PATIENCE_SECONDS = 30;

  private final Instrumentation instrumentation;
  private final Domains domains;

  Lender(Instrumentation instrumentation, Domains domains) {
    this.instrumentation = instrumentation;
    this.domains = domains;
  }

  void weave(List<Declaration> borrowed) {
    for (Declaration method : borrowed) {
      boolean lacking =
          domains.all().stream()
              .anyMatch(domain -> domain.defines(method.owner) && lacks(domain, method));
      if (lacking) {
        retransform(method);
      }
    }
  }

  private static boolean lacks(Domain domain, Declaration method) {
    return !domain.woven(method.owner).contains(method.id);
  }

  /** On another thread, because the JVM does not call a transformer from inside itself. */
  private void retransform(Declaration method) {
    FutureTask<Boolean> task =
        new FutureTask<>(
            () -> {
              for (Class<?> type : Domains.loaded(instrumentation)) {
                if (type.getName().equals(method.owner)) {
                  instrumentation.retransformClasses(type);
                }
              }
              return true;
            });
    Daemons.named("lender").newThread(task).start();
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
    boolean interrupted = false;
    try {
      while (true) {
        try {
          task.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
          return;
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } catch (ExecutionException | TimeoutException e) {
      throw new Refused(
          Collections.singleton("The inherited " + method + " cannot be woven: " + e));
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
