package dev.lockweave.instrument;

import dev.lockweave.bytecode.ClassFiles;
import java.lang.instrument.Instrumentation;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** What the transformer and the {@link ClassDefinitionGuard} tell each other. */
final class PendingDefinitions {
  /** The name of a class that its loader did not name and the agent cannot read. */
  private static final String UNNAMED = "";

  private static final long TIMEOUT_SECONDS = 60;

  private final Set<OfThread> allThreads =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
  private final ThreadLocal<OfThread> threads = ThreadLocal.withInitial(this::addThread);

  /** The classes of the boot path since the last change of rules. No guard sees them. */
  private final Queue<String> bootClasses = new ConcurrentLinkedQueue<>();

  private final AtomicInteger resourceFailures = new AtomicInteger();
  private volatile boolean isGuarded;

  /** One class on its way into the JVM. */
  static final class Definition {
    /** Whether it comes through the method of {@link ClassLoader} that can try again. */
    boolean canRetry;

    /** The {@link LockTransformer#generation} for which it has been woven. */
    int wovenFor = -1;

    /** What the transformer was given and what it returned, where there can be no retry. */
    byte @Nullable [] classFile;

    byte @Nullable [] woven;
  }

  /**
   * The classes that one thread is defining. There can be several, because defining a class loads
   * its supertypes.
   */
  static final class OfThread {
    /** The class that the guard let through last. The JVM lists it as loaded a moment later. */
    private volatile @Nullable WeakReference<Class<?>> admitted;

    /** How many calls of the transformer are on this thread's stack. */
    int transformerDepth;

    private final Map<String, Definition> byName = new HashMap<>();

    void begin(String className) {
      Definition definition = new Definition();
      definition.canRetry = true;
      byName.put(className, definition);
    }

    void markWoven(String className, int generation, byte[] classFile, byte @Nullable [] woven) {
      Definition definition = byName.computeIfAbsent(className, absent -> new Definition());
      definition.wovenFor = generation;
      if (!definition.canRetry) {
        definition.classFile = classFile;
        definition.woven = woven;
      }
    }

    void setAdmitted(@Nullable Class<?> type) {
      admitted = type == null ? null : new WeakReference<>(type);
    }

    private @Nullable Class<?> admittedClass() {
      WeakReference<Class<?>> last = admitted;
      return last == null ? null : last.get();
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

  private OfThread addThread() {
    OfThread thread = new OfThread();
    allThreads.add(thread);
    return thread;
  }

  void addBootClass(String className) {
    bootClasses.add(className);
  }

  /**
   * Waits until the JVM lists each class that was let through under earlier rules, so that a scan
   * finds it. A class is noted before the rules are read, and the rules have been changed before
   * this is called, so no class can escape both.
   */
  void awaitAdmittedClasses(Instrumentation instrumentation) {
    for (int left = bootClasses.size(); left > 0; left--) {
      try {
        Class.forName(bootClasses.remove(), false, null);
      } catch (ClassNotFoundException | LinkageError neverLoaded) {
        // Then none of its methods can run.
      }
    }
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(TIMEOUT_SECONDS);
    Map<OfThread, Class<?>> awaited = new HashMap<>();
    for (OfThread thread : allThreads.toArray(new OfThread[0])) {
      awaited.compute(thread, (same, absent) -> thread.admittedClass());
    }
    while (!awaited.isEmpty()) {
      Class<?>[] loaded = instrumentation.getAllLoadedClasses();
      awaited.values().removeAll(Arrays.asList(loaded));
      awaited.entrySet().removeIf(each -> each.getKey().admittedClass() != each.getValue());
      if (!awaited.isEmpty()) {
        if (System.nanoTime() - deadline > 0) {
          throw new WeavingException(
              Collections.singleton("A thread of the application is stuck in loading a class."));
        }
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
      }
    }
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
