package dev.lockweave.host;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Holds back the agent's {@linkplain DaemonThreads#runStartUpStep background steps} while the
 * application is starting. The Redis client loads some 1,500 classes, and on a small machine it
 * would take that time from the application.
 *
 * <p>The delay ends when the JVM pauses in loading classes, when a selected method is first called,
 * or after five seconds.
 */
public final class StartUpDelay implements ClassFileTransformer {

  /** A starting application keeps its main thread and the two JIT compilers busy. */
  private static final int BUSY_PROCESSORS = 3;

  private static final long PAUSE_MILLIS = 200;
  private static final long LIMIT_NANOS = TimeUnit.SECONDS.toNanos(5);
  private static final CountDownLatch ENDED = new CountDownLatch(1);

  private volatile boolean hasLoadedClass;

  private StartUpDelay() {}

  /** Holds back the steps that are given from now on, unless there is a processor to spare. */
  public static void begin(Instrumentation instrumentation) {
    if (Runtime.getRuntime().availableProcessors() <= BUSY_PROCESSORS) {
      StartUpDelay delay = new StartUpDelay();
      DaemonThreads.runStartUpStep(DaemonThreads.loggingErrors(() -> delay.await(instrumentation)));
    }
  }

  /** Lets the steps run, because something is about to wait for them. */
  public static void end() {
    ENDED.countDown();
  }

  private void await(Instrumentation instrumentation) {
    long start = System.nanoTime();
    // A transformer that cannot retransform would make the JVM copy each class file once more.
    instrumentation.addTransformer(this, true);
    try {
      do {
        hasLoadedClass = false;
      } while (!ENDED.await(PAUSE_MILLIS, TimeUnit.MILLISECONDS)
          && hasLoadedClass
          && System.nanoTime() - start < LIMIT_NANOS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      instrumentation.removeTransformer(this);
    }
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] classFile) {
    hasLoadedClass = true;
    return null;
  }
}
