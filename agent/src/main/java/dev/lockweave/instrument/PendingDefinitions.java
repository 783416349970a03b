package dev.lockweave.instrument;

import dev.lockweave.bytecode.ClassFiles;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** What the transformer and the {@link ClassDefinitionGuard} tell each other. */
final class PendingDefinitions {
  /** The name of a class that its loader did not name and the agent cannot read. */
  private static final String UNNAMED = "";

  private final ThreadLocal<OfThread> threads = ThreadLocal.withInitial(OfThread::new);
  private final AtomicInteger resourceFailures = new AtomicInteger();
  private volatile boolean isGuarded;

  /** One class on its way into the JVM. */
  static final class Definition {
    /** Whether it comes through the method of {@link ClassLoader} that can try again. */
    boolean canRetry;

    /** The {@link LockTransformer#generation} for which it has been woven. */
    int wovenFor = -1;
  }

  /**
   * The classes that one thread is defining. There can be several, because defining a class loads
   * its supertypes.
   */
  static final class OfThread {
    /** How many calls of the transformer are on this thread's stack. */
    int transformerDepth;

    private final Map<String, Definition> byName = new HashMap<>();

    void begin(String className) {
      Definition definition = new Definition();
      definition.canRetry = true;
      byName.put(className, definition);
    }

    void markWoven(String className, int generation) {
      byName.computeIfAbsent(className, absent -> new Definition()).wovenFor = generation;
    }

    @Nullable Definition remove(String className) {
      Definition named = byName.remove(className);
      return named != null ? named : byName.remove(UNNAMED);
    }
  }

  static String nameIn(byte[] classFile) {
    try {
      return ClassFiles.reader(classFile).getClassName().replace('/', '.');
    } catch (RuntimeException notAClassFile) {
      return UNNAMED;
    }
  }

  OfThread ofThread() {
    return threads.get();
  }

  void noteGuardIsCalled() {
    if (!isGuarded) {
      isGuarded = true;
    }
  }

  /** False on a JVM that does not call {@code ClassLoader.addClass}. */
  boolean isGuarded() {
    return isGuarded;
  }

  void countResourceFailure() {
    resourceFailures.incrementAndGet();
  }

  /** How often the transformer has run out of stack or memory. */
  int resourceFailures() {
    return resourceFailures.get();
  }
}
