package com.acme.desk;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;

/**
 * Takes orders on standard input, one a line: {@code ID VERB ARGUMENT...}. Each order runs on a
 * thread named by its id, and what becomes of it is printed as {@code ID EVENT}.
 */
public final class Clerk {
  private static final Map<String, Thread> THREADS = new ConcurrentHashMap<>();
  private static final Map<String, CompletableFuture<String>> ENDINGS = new ConcurrentHashMap<>();

  private Clerk() {}

  public static void main(String[] args) throws IOException {
    BufferedReader orders =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = orders.readLine(); line != null; line = orders.readLine()) {
      String[] words = line.split(" ");
      if (words[1].equals("return") || words[1].equals("throw")) {
        ending(words[0]).complete(words[1]);
      } else if (words[1].equals("interrupt")) {
        THREADS.get(words[0]).interrupt();
      } else {
        Thread thread = new Thread(null, () -> report(words), words[0], 512 * 1024);
        THREADS.put(words[0], thread);
        thread.start();
      }
    }
  }

  private static void report(String[] words) {
    String outcome;
    try {
      outcome =
          "returned " + carryOut(words[0], words[1], Arrays.copyOfRange(words, 2, words.length));
    } catch (Exception e) {
      outcome = "threw " + e;
    }
    System.out.println(
        words[0] + " ended " + (Thread.interrupted() ? "interrupted, " : "") + outcome);
  }

  private static Object carryOut(String id, String verb, String[] args) throws Exception {
    switch (verb) {
      case "call":
        Work.USER.set(args.length > 2 ? args[2] : null);
        return Work.call(args[0], args[1], () -> stay(id));
      case "race":
        return Crowd.race(args[0], args[1], Integer.parseInt(args[2]), Integer.parseInt(args[3]));
      case "shake":
        return Crowd.shake(args[0], args[1], Integer.parseInt(args[2]));
      case "churn":
        return Crowd.churn(args[0], Integer.parseInt(args[1]));
      case "schedule":
        return Crowd.schedule(
            args[0], Long.parseLong(args[1]), Long.parseLong(args[2]), Integer.parseInt(args[3]));
      case "state":
        return THREADS.get(args[0]).getState();
      case "threads":
        return Thread.getAllStackTraces().keySet().stream()
            .filter(thread -> thread.getName().startsWith("lockweave"))
            .count();
      case "hook":
        Runtime.getRuntime().addShutdownHook(new Thread(() -> drain(id, THREADS.get(args[0]))));
        return "set";
      default:
        throw new IllegalArgumentException(verb);
    }
  }

  /** Stays in the method until told how to leave, or interrupted. */
  private static void stay(String id) {
    System.out.println(id + " entered");
    try {
      if (ending(id).get().equals("throw")) {
        throw new IllegalStateException("from the body");
      }
    } catch (InterruptedException e) {
      System.out.println(id + " interrupted");
    } catch (ExecutionException e) {
      throw new AssertionError(e);
    }
  }

  /** A graceful shutdown, which lets a running call finish. */
  private static void drain(String id, Thread call) {
    System.out.println(id + " draining");
    try {
      call.join();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  private static CompletableFuture<String> ending(String id) {
    return ENDINGS.computeIfAbsent(id, absent -> new CompletableFuture<>());
  }
}
