package dev.lockweave.instrument;

import dev.lockweave.hook.InterceptedCall;
import dev.lockweave.host.Log;
import dev.lockweave.instrument.match.ClassDeclaration;
import dev.lockweave.lock.LockOwner;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the tasks that a fork-join thread runs while it waits apart from the locks that it holds.
 * {@link ForkJoinPool} is the one class of the JDK that the agent weaves, and only once a selected
 * method has been called on such a thread.
 */
final class ForkJoinIsolation implements ClassFileTransformer {
  /** The methods in which a waiting thread runs other tasks, in Java 8 to 25. */
  private static final Pattern RUNS_OTHER_TASKS =
      Pattern.compile("(help|externalHelp).*|await(Join|Quiescence)");

  private static final InterceptedCall SKIPPED =
      new InterceptedCall() {
        @Override
        public boolean skipsBody() {
          return true;
        }

        @Override
        public @Nullable Object exit(@Nullable Object result, @Nullable Throwable thrown) {
          return result;
        }
      };

  private final Instrumentation instrumentation;
  private volatile boolean installed;
  private volatile boolean woven;

  ForkJoinIsolation(Instrumentation instrumentation) {
    this.instrumentation = instrumentation;
  }

  /** To be called before a selected method's locks are acquired. */
  void installIfOnForkJoinThread() {
    if (!installed && Thread.currentThread() instanceof ForkJoinWorkerThread) {
      install();
    }
  }

  private synchronized void install() {
    if (!installed) {
      instrumentation.addTransformer(this, true);
      try {
        retransform();
        installed = woven;
      } finally {
        if (!installed) {
          instrumentation.removeTransformer(this);
        }
      }
      if (!installed) {
        throw new IllegalStateException(
            "Lockweave cannot keep fork-join tasks apart in this JVM; its log says why");
      }
    }
  }

  /** No later call installs it again. */
  synchronized void uninstall() {
    installed = true;
    if (instrumentation.removeTransformer(this)) {
      retransform();
    }
  }

  private void retransform() {
    try {
      instrumentation.retransformClasses(ForkJoinPool.class);
    } catch (UnmodifiableClassException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] classFile) {
    if (redefined != ForkJoinPool.class) {
      return null;
    }
    try {
      byte[] result =
          AdviceWeaver.weave(
              classFile,
              ClassDeclaration.read(classFile).methods.stream()
                  .filter(method -> RUNS_OTHER_TASKS.matcher(method.name).matches())
                  .map(method -> method.id)
                  .collect(Collectors.toSet()));
      woven = true;
      return result;
    } catch (RuntimeException e) {
      Log.error("Cannot weave ForkJoinPool", e);
      return null;
    }
  }

  /** Called on entry to each of the woven methods. */
  static @Nullable InterceptedCall enter(String methodId) {
    if (!LockOwner.ofCurrentThread().holdsAny()) {
      return null;
    }
    // A task that needs this thread's lock could not get it before the wait ends. So a wait for a
    // CompletableFuture runs no other task, and the pool starts a spare thread instead.
    if (methodId.contains(".helpAsyncBlocker(")) {
      return SKIPPED;
    }
    Runnable restore = LockOwner.hideLocksOfCurrentThread();
    return (result, thrown) -> {
      restore.run();
      return result;
    };
  }
}
