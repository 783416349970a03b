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
  private static final int THREADS = 4;

  private Shop() {}

  public static void main(String[] args) throws Exception {
    Path warehouse = Paths.get(args[0]);
    String sku = args[1];
    Inventory inventory = new Inventory(warehouse);
    awaitOtherShops(warehouse, Integer.parseInt(args[2]));

    Callable<Integer> seller = () -> sellOut(inventory, sku);
    ExecutorService pool = Executors.newFixedThreadPool(THREADS);
    try {
      int sold = 0;
      for (Future<Integer> sales : pool.invokeAll(Collections.nCopies(THREADS, seller))) {
        sold += sales.get();
      }
      System.out.println(sold);
    } finally {
      pool.shutdown();
    }
  }

  private static int sellOut(Inventory inventory, String sku) throws Exception {
    int sold = 0;
    while (inventory.reserve(sku)) {
      sold++;
    }
    return sold;
  }

  /** Waits for the other shops, so that the first to start does not sell everything alone. */
  private static void awaitOtherShops(Path warehouse, int shops)
      throws IOException, InterruptedException {
    Path started = Files.createDirectories(warehouse.resolve("doors"));
    Files.createTempFile(started, "shop", ".open");
    long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(2);
    while (count(started) < shops) {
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
