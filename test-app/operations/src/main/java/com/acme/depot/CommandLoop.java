package com.acme.depot;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Phaser;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Reads commands from standard input as {@code THREAD VERB METHOD KEY...}, each word URL-encoded,
 * and prints their events as {@code THREAD EVENT}.
 */
public final class CommandLoop {
  private static final Map<String, BiConsumer<String, Runnable>> METHODS = new HashMap<>();
  private static final Map<String, CompletableFuture<Void>> END_SIGNALS = new ConcurrentHashMap<>();
  private static final Phaser BOTH_HOLD_ONE_LOCK = new Phaser(2);

  private CommandLoop() {}

  public static void main(String[] args) throws IOException {
    Warehouse warehouse = new Warehouse();
    METHODS.put("reserve", warehouse::reserve);
    METHODS.put("debit", warehouse::debit);
    METHODS.put("browse", warehouse::browse);
    METHODS.put("refund", warehouse::refund);
    METHODS.put("ship", warehouse::ship);
    METHODS.put("restock", warehouse::restock);
    METHODS.put("export", warehouse::export);
    METHODS.put("reserveAll", (range, work) -> warehouse.reserveAll(skus(range), work));
    METHODS.put("accept", new Returns()::accept);
    METHODS.put("reject", new Returns()::reject);
    System.out.println("ready");
    BufferedReader in =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      String[] words = line.split(" ");
      String id = words[0];
      for (int i = 0; i < words.length; i++) {
        words[i] = URLDecoder.decode(words[i], "UTF-8");
      }
      if (words[1].equals("fillHeap")) {
        // On this thread, which would otherwise die of the full heap and end the JVM.
        keepHeapFull(Long.parseLong(words[2]));
        System.out.println(id + " freed the heap");
        continue;
      }
      Thread thread = new Thread(() -> runAndReport(id, words), words[0]);
      thread.setDaemon(true);
      thread.start();
    }
  }

  /** A range such as {@code 1..100} gives the keys {@code sku-1} to {@code sku-100}. */
  private static List<String> skus(String range) {
    String[] ends = range.split("\\.\\.");
    return IntStream.rangeClosed(Integer.parseInt(ends[0]), Integer.parseInt(ends[1]))
        .mapToObj(number -> "sku-" + number)
        .collect(Collectors.toList());
  }

  private static void runAndReport(String id, String[] words) {
    if (words[1].equals("end")) {
      endSignal(id).complete(null);
      return;
    }
    if (words[1].equals("threads")) {
      long agentThreads =
          Thread.getAllStackTraces().keySet().stream()
              .filter(thread -> thread.getName().startsWith("lockweave"))
              .count();
      System.out.println(id + " counted " + agentThreads);
      return;
    }

    try {
      execute(id, words[1], METHODS.get(words[2]), words);
      System.out.println(id + " ended well");
    } catch (RuntimeException failure) {
      System.out.println(id + " ended with " + failure);
    }
  }

  private static void execute(
      String id, String verb, BiConsumer<String, Runnable> method, String[] words) {
    switch (verb) {
      case "hold":
        method.accept(words[3], () -> waitUntilEnded(id));
        break;
      case "call":
        for (int i = 3; i < words.length; i++) {
          method.accept(words[i], () -> {});
        }
        break;
      case "callWithNull":
        method.accept(null, () -> {});
        break;
      case "holdThenCall":
        method.accept(
            words[3],
            () -> {
              waitUntilEnded(id);
              METHODS.get(words[4]).accept(words[5], () -> {});
            });
        break;
      case "nest":
        method.accept(
            words[3],
            () -> {
              BOTH_HOLD_ONE_LOCK.arriveAndAwaitAdvance();
              method.accept(words[4], () -> {});
            });
        break;
      default:
        throw new IllegalArgumentException(verb);
    }
  }

  /** Takes whatever memory becomes free, for that long. */
  private static void keepHeapFull(long millis) {
    long end = System.currentTimeMillis() + millis;
    Object[] chain = null;
    int size = 1 << 16;
    while (System.currentTimeMillis() < end) {
      try {
        Object[] link = new Object[size];
        link[0] = chain;
        chain = link;
      } catch (OutOfMemoryError full) {
        // Even the first call of a method such as Math.max would need memory.
        size = size / 4 + 1;
      }
    }
  }

  private static void waitUntilEnded(String id) {
    System.out.println(id + " entered");
    endSignal(id).join();
  }

  private static CompletableFuture<Void> endSignal(String id) {
    return END_SIGNALS.computeIfAbsent(id, absent -> new CompletableFuture<>());
  }
}
