package com.acme.reports;

import java.util.Scanner;
import java.util.concurrent.CompletableFuture;
import java.util.logging.Handler;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Obeys standard input, and logs through java.util.logging once it is told to. */
public final class PlainApplication {
  private PlainApplication() {}

  public static void main(String[] args) {
    for (Scanner input = new Scanner(System.in); input.hasNextLine(); ) {
      String command = input.nextLine();
      if (command.equals("slow")) {
        Reports.slow();
      } else if (command.equals("quick")) {
        Reports.quick(() -> {});
      } else {
        startLogging(command);
      }
      System.out.println("done " + command);
    }
  }

  private static void startLogging(String kind) {
    System.setProperty("java.util.logging.manager", OwnLogManager.class.getName());
    System.out.println(LogManager.getLogManager().getClass().getSimpleName());
    LogManager.getLogManager().reset();
    Logger.getLogger("").addHandler(new PrintingHandler(kind));
  }

  /** It can be chosen only as long as nobody has started java.util.logging. */
  public static final class OwnLogManager extends LogManager {}

  private static final class PrintingHandler extends Handler {
    private final String kind;

    PrintingHandler(String kind) {
      this.kind = kind;
    }

    @Override
    public void publish(LogRecord record) {
      String line = record.getLevel() + " " + record.getLoggerName() + " " + record.getMessage();
      if (kind.equals("locking-handler")) {
        Reports.audit(() -> System.out.println(line));
        return;
      }
      System.out.println(line);
      if (kind.equals("blocking-handler")) {
        new CompletableFuture<Void>().join();
      } else if (kind.equals("throwing-handler")) {
        throw new IllegalStateException();
      }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
  }
}
