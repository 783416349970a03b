package dev.lockweave.async;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.lockweave.host.DaemonThreads;
import java.util.Arrays;
import java.util.Collections;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds out whether work that has outlived its request is still going on. It may be queued, or
 * waiting for a callback, so no thread's stack can prove that it has ended. The only proof is that
 * nobody can reach its handle any more, and that takes a garbage collection, which a quiet JVM may
 * not make for hours. So this class asks for one, as seldom as it can.
 */
final class DroppedHandleCheck {
  private static final long FIRST_DELAY = SECONDS.toNanos(1);
  private static final long MAX_DELAY = MINUTES.toNanos(1);
  private static final long STACKS_MAX_AGE = MILLISECONDS.toNanos(500);

  // Guarded by the class.
  private static final CollectionBudget BUDGET = new CollectionBudget(System.nanoTime());
  private static Set<String> runningClasses = Collections.emptySet();
  private static long stacksReadAt = System.nanoTime() - STACKS_MAX_AGE;
  private static long lastCollectionAt = System.nanoTime();
  private static boolean isCollecting;

  private final String ownerName;
  private long delay = FIRST_DELAY;
  private long lastCheckAt = System.nanoTime();

  /** {@code ownerName} is the class of the locked method. */
  DroppedHandleCheck(String ownerName) {
    this.ownerName = ownerName;
  }

  /** To be called often. The checks come further and further apart. */
  void runIfDue() {
    long now = System.nanoTime();
    if (now - lastCheckAt < delay) {
      return;
    }
    // Most work that outlives its request is merely slow, and shows in a stack. Other calls show
    // there too, so that counts only in the first minute.
    if (delay == MAX_DELAY || !isRunning(ownerName, now)) {
      collectUnlessDoneSince(now - delay / 2, now);
    }
    lastCheckAt = now;
    delay = Math.min(2 * delay, MAX_DELAY);
  }

  /** Whether any thread is in the class, or in one of its lambdas or nested classes. */
  private static synchronized boolean isRunning(String className, long now) {
    if (now - stacksReadAt >= STACKS_MAX_AGE) {
      runningClasses =
          Thread.getAllStackTraces().values().stream()
              .flatMap(Arrays::stream)
              .map(StackTraceElement::getClassName)
              .collect(Collectors.toSet());
      stacksReadAt = System.nanoTime();
    }
    String nested = className + '$';
    return runningClasses.stream().anyMatch(name -> (name + '$').startsWith(nested));
  }

  private static synchronized void collectUnlessDoneSince(long time, long now) {
    if (!isCollecting && lastCollectionAt - time < 0 && BUDGET.allowsCollection(now)) {
      // With a concurrent collector the call lasts a whole cycle, and polling must go on.
      DaemonThreads.named("gc").newThread(DroppedHandleCheck::collect).start();
      isCollecting = true;
    }
  }

  private static void collect() {
    long start = System.nanoTime();
    try {
      System.gc();
    } finally {
      synchronized (DroppedHandleCheck.class) {
        BUDGET.charge(start, System.nanoTime() - start);
        lastCollectionAt = start;
        isCollecting = false;
      }
    }
  }
}
