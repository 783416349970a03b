package com.acme.shop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Stock counts, one file for each product, in a folder that every shop shares. */
final class Inventory {
  private static final long PAYMENT_MILLIS = 5;

  private final Path warehouse;

  Inventory(Path warehouse) {
    this.warehouse = warehouse;
  }

  /** Sells one item, if any is left. It reads and then writes, with nothing to stop a race. */
  boolean reserve(String sku) throws IOException, InterruptedException {
    Path count = warehouse.resolve(sku);
    int left = Integer.parseInt(new String(Files.readAllBytes(count), UTF_8).trim());
    if (left == 0) {
      return false;
    }
    Thread.sleep(PAYMENT_MILLIS);
    Path temporary = Files.createTempFile(warehouse, sku, ".draft");
    Files.move(
        Files.write(temporary, String.valueOf(left - 1).getBytes(UTF_8)), count, ATOMIC_MOVE);
    return true;
  }
}
