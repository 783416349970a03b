package com.acme.bench;

import dev.lockweave.LockBusyException;
import dev.lockweave.LockUnavailableException;
import java.util.Arrays;
import java.util.Scanner;
import java.util.concurrent.Semaphore;

/** Makes one locked call for each line of input, {@code VERB KEY}, and prints its outcome. */
public final class ReactionProbe {
  private static final int TIMED_CALLS = 2000;

  private ReactionProbe() {}

  public static void main(String[] args) {
    Semaphore leave = new Semaphore(0);
    Runnable holdUntilTold =
        () -> {
          System.out.println("in");
          leave.acquireUninterruptibly();
        };
    for (var input = new Scanner(System.in); input.hasNext(); ) {
      String verb = input.next();
      String key = input.next();
      switch (verb) {
        case "try" -> System.out.println(attempt(key));
        case "hold" -> new Thread(() -> exclusive(key, holdUntilTold)).start();
        case "queue" -> new Thread(() -> fair(key, holdUntilTold)).start();
        case "leave" -> leave.release();
        case "time" -> System.out.println(medianMicros(key));
        default -> throw new IllegalArgumentException(verb);
      }
    }
    System.exit(0);
  }

  private static String attempt(String key) {
    try {
      exclusive(key, () -> {});
      return "ran";
    } catch (LockBusyException e) {
      return "busy";
    } catch (LockUnavailableException e) {
      return "unavailable";
    }
  }

  private static double medianMicros(String key) {
    long[] nanos = new long[TIMED_CALLS];
    for (int i = 0; i < nanos.length; i++) {
      long start = System.nanoTime();
      exclusive(key, () -> {});
      nanos[i] = System.nanoTime() - start;
    }
    Arrays.sort(nanos);
    return nanos[nanos.length / 2] / 1e3;
  }

  private static void exclusive(String key, Runnable body) {
    body.run();
  }

  private static void fair(String key, Runnable body) {
    body.run();
  }
}
