package com.acme.shop;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** {@code Shop WAREHOUSE SKU SHOPS}: sells a product until it is gone, and prints how many. */
public final class Shop {
  private static final int TILLS = 4;

  private Shop() {}

  public static void main(String[] args) throws Exception {
    Path warehouse = Paths.get(args[0]);
    String sku = args[1];
    Inventory inventory = new Inventory(warehouse);
    openTogether(warehouse, Integer.parseInt(args[2]));

    Callable<Integer> till = () -> sellOut(inventory, sku);
    ExecutorService tills = Executors.newFixedThreadPool(TILLS);
    try {
      int sold = 0;
      for (Future<Integer> sales : tills.invokeAll(Collections.nCopies(TILLS, till))) {
        sold += sales.get();
      }
      System.out.println(sold);
    } finally {
      tills.shutdown();
    }
  }

  private static int sellOut(Inventory inventory, String sku) throws Exception {
    int sold = 0;
    while (inventory.reserve(sku)) {
      sold++;
    }
    return sold;
  }

  /** Waits for the other shops, or the first to start would have the sale to itself. */
  private static void openTogether(Path warehouse, int shops)
      throws IOException, InterruptedException {
    Path doors = Files.createDirectories(warehouse.resolve("doors"));
    Files.createTempFile(doors, "shop", ".open");
    long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(2);
    while (count(doors) < shops) {
      if (System.nanoTime() - deadline > 0) {
        throw new IllegalStateException("The other shops never opened");
      }
      Thread.sleep(5);
    }
  }

  private static long count(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.count();
    }
  }
}
