package com.acme.web;

import java.util.concurrent.CompletableFuture;

/** What every kind of endpoint can do. */
public final class Actions {
  private Actions() {}

  public static String run(String action, String value) {
    switch (action) {
      case "create":
        return Orders.create(value);
      case "submit":
        return Orders.submit(value);
      case "describe":
        return Orders.describe(value);
      case "export":
        return Reports.export(value);
      case "export-and-create":
        return Reports.export(value) + Orders.create(value);
      case "finish":
        return Reports.finish();
      case "finish-import":
        return Imports.finish(value);
      case "background":
        return CompletableFuture.supplyAsync(
                () -> Orders.create(value), task -> new Thread(task).start())
            .exceptionally(failure -> failure.getCause().getClass().getSimpleName())
            .join();
      default:
        throw new IllegalArgumentException("no action " + action);
    }
  }

  /** What an application's catch-all handler does. */
  public static String report(Exception failure) {
    failure.printStackTrace();
    return "handled " + failure.getClass().getSimpleName();
  }
}
