package com.acme.generated;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/**
 * Calls the implementations of a generated program at random, and answers a test's commands. Its
 * arguments describe the {@link Implementation}s.
 */
public final class Traffic {
  static final ExecutorService WORKERS = Executors.newFixedThreadPool(2);

  private static final int CALLERS = 3;
  private static final int CALLS_PER_IMPLEMENTATION = 3;
  private static final List<Implementation> IMPLEMENTATIONS = new ArrayList<>();
  private static final AtomicIntegerArray CHECKED_CALLS_UNDER_WAY = new AtomicIntegerArray(100);

  /** The methods whose calls must be locked. */
  private static volatile Set<Integer> checked = Collections.emptySet();

  /** Implementations come into use one by one, so that some load while the rules change. */
  private static final AtomicInteger IN_USE = new AtomicInteger(1);

  private static volatile boolean running = true;

  private Traffic() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    Arrays.stream(args).map(Implementation::new).forEach(IMPLEMENTATIONS::add);
    List<Thread> callers = new ArrayList<>();
    for (int i = 0; i < CALLERS; i++) {
      callers.add(new Thread(Traffic::callUntilStopped));
      callers.get(i).start();
    }
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = in.readLine(); !"stop".equals(line) && line != null; line = in.readLine()) {
      List<String> words = Arrays.asList(line.split(" "));
      Set<Integer> methods =
          words.stream().skip(1).map(Integer::valueOf).collect(Collectors.toSet());
      System.out.println(obey(words.get(0), methods));
    }
    running = false;
    for (Thread caller : callers) {
      caller.join();
    }
    WORKERS.shutdown();
    System.out.println(IMPLEMENTATIONS.stream().mapToInt(each -> each.checkedCalls.get()).sum());
    System.out.println(new TreeSet<>(OverlapCounter.VIOLATIONS));
    // The test looks for leftover locks while this JVM is still alive.
    in.readLine();
  }

  private static Object obey(String command, Set<Integer> methods) throws InterruptedException {
    if (command.equals("check")) {
      Set<Integer> dropped = new HashSet<>(checked);
      dropped.removeAll(methods);
      checked = methods;
      while (dropped.stream().anyMatch(method -> CHECKED_CALLS_UNDER_WAY.get(method) > 0)) {
        Thread.sleep(1);
      }
      return "done";
    }
    if (command.equals("violations")) {
      return OverlapCounter.VIOLATIONS;
    }
    // The command "call" goes through each implementation, whether or not it is checked.
    for (Implementation implementation : IMPLEMENTATIONS) {
      for (int i = 0;
          i < CALLS_PER_IMPLEMENTATION && methods.contains(implementation.method);
          i++) {
        call(implementation, null, true);
      }
    }
    return "done";
  }

  private static void callUntilStopped() {
    while (running) {
      if (oneIn(100)) {
        IN_USE.updateAndGet(count -> Math.min(count + 1, IMPLEMENTATIONS.size()));
      }
      call(anyInUse(), null, false);
      LockSupport.parkNanos(2_000_000);
    }
  }

  /** Locks are taken in the order of their methods, so that no two calls wait for each other. */
  static void maybeNest(Call outer) {
    Implementation inner = anyInUse();
    boolean reenters = inner.method == outer.method && outer.mustBeLocked && !outer.isReentrant;
    if (reenters || (inner.method > outer.method && oneIn(4))) {
      call(inner, reenters ? outer : null, false);
    }
  }

  private static void call(Implementation implementation, Call reentered, boolean evenIfEarly) {
    int method = implementation.method;
    CHECKED_CALLS_UNDER_WAY.incrementAndGet(method);
    boolean mustBeLocked = checked.contains(method);
    if (!mustBeLocked) {
      CHECKED_CALLS_UNDER_WAY.decrementAndGet(method);
    }
    if (mustBeLocked || evenIfEarly || !implementation.needsRuleFirst) {
      String key = reentered != null ? reentered.key : oneIn(4) ? "b" : "a";
      implementation.call(new Call(method, key, mustBeLocked, reentered != null));
    }
    if (mustBeLocked) {
      CHECKED_CALLS_UNDER_WAY.decrementAndGet(method);
    }
  }

  private static Implementation anyInUse() {
    return IMPLEMENTATIONS.get(ThreadLocalRandom.current().nextInt(IN_USE.get()));
  }

  static boolean oneIn(int chances) {
    return ThreadLocalRandom.current().nextInt(chances) == 0;
  }
}
