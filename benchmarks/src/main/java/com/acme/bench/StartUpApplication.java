package com.acme.bench;

import dev.lockweave.LockBusyException;
import java.lang.management.ManagementFactory;
import java.util.Scanner;

/**
 * {@code StartUpApplication CLASSES}: loads that many generated classes, prints a line, and then
 * answers each line of input.
 */
public final class StartUpApplication {
  private static final String GENERATED = "com.acme.generated.Service";

  private StartUpApplication() {}

  public static void main(String[] args) throws ReflectiveOperationException {
    for (int i = 0; i < Integer.parseInt(args[0]); i++) {
      Class.forName(GENERATED.concat(Integer.toString(i)));
    }
    System.out.println("@started");
    for (var questions = new Scanner(System.in); questions.hasNextLine(); ) {
      System.out.println(questions.nextLine().equals("call") ? call() : footprint());
    }
    System.exit(0);
  }

  private static String call() throws ReflectiveOperationException {
    try {
      ((Runnable) Class.forName(GENERATED + 0).getConstructor().newInstance()).run();
      return "@ran";
    } catch (LockBusyException e) {
      return "@busy";
    }
  }

  private static String footprint() {
    System.gc();
    return "@ %d %d"
        .formatted(
            ManagementFactory.getThreadMXBean().getThreadCount(),
            ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
  }
}
