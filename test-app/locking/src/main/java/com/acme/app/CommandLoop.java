package com.acme.app;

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
 * Reads commands from standard input, one a line: {@code ID VERB ARGUMENT...}. Each command runs on
 * a thread named by its id, and its events are printed as {@code ID EVENT}.
 */
public final class CommandLoop {
  private static final Map<String, Thread> THREADS = new ConcurrentHashMap<>();
  private static final Map<String, CompletableFuture<String>> END_SIGNALS =
      new ConcurrentHashMap<>();

  private CommandLoop() {}

  public static void main(String[] args) throws IOException {
    BufferedReader input =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      String[] words = line.split(" ");
      if (words[1].equals("return") || words[1].equals("throw")) {
        endSignal(words[0]).complete(words[1]);
      } else if (words[1].equals("interrupt")) {
        THREADS.get(words[0]).interrupt();
      } else {
        Thread thread = new Thread(null, () -> runAndReport(words), words[0], 512 * 1024);
        THREADS.put(words[0], thread);
        thread.start();
      }
    }
  }

  private static void runAndReport(String[] words) {
    String outcome;
    try {
      outcome =
          "returned " + execute(words[0], words[1], Arrays.copyOfRange(words, 2, words.length));
    } catch (Exception e) {
      outcome = "threw " + e;
    }
    System.out.println(
        words[0] + " ended " + (Thread.interrupted() ? "interrupted, " : "") + outcome);
  }

  private static Object execute(String id, String verb, String[] args) throws Exception {
    switch (verb) {
      case "call":
        MethodInvoker.USER.set(args.length > 2 ? args[2] : null);
        return MethodInvoker.call(args[0], args[1], () -> waitInBody(id));
      case "race":
        return ConcurrentCalls.race(
            args[0], args[1], Integer.parseInt(args[2]), Integer.parseInt(args[3]));
      case "interruptedRace":
        return ConcurrentCalls.interruptedRace(args[0], args[1], Integer.parseInt(args[2]));
      case "lockDistinctKeys":
        return ConcurrentCalls.lockDistinctKeys(args[0], Integer.parseInt(args[1]));
      case "schedule":
        return ConcurrentCalls.schedule(
            args[0], Long.parseLong(args[1]), Long.parseLong(args[2]), Integer.parseInt(args[3]));
      case "state":
        return THREADS.get(args[0]).getState();
      case "threads":
        return Thread.getAllStackTraces().keySet().stream()
            .filter(thread -> thread.getName().startsWith("lockweave"))
            .count();
      case "hook":
        Runtime.getRuntime()
            .addShutdownHook(new Thread(() -> awaitCallAtShutdown(id, THREADS.get(args[0]))));
        return "set";
      default:
        throw new IllegalArgumentException(verb);
    }
  }

  /** Stays in the method until told how to leave, or interrupted. */
  private static void waitInBody(String id) {
    System.out.println(id + " entered");
    try {
      if (endSignal(id).get().equals("throw")) {
        throw new IllegalStateException("from the body");
      }
    } catch (InterruptedException e) {
      System.out.println(id + " interrupted");
    } catch (ExecutionException e) {
      throw new AssertionError(e);
    }
  }

  /** A graceful shutdown, which lets a running call finish. */
  private static void awaitCallAtShutdown(String id, Thread call) {
    System.out.println(id + " draining");
    try {
      call.join();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  private static CompletableFuture<String> endSignal(String id) {
    return END_SIGNALS.computeIfAbsent(id, absent -> new CompletableFuture<>());
  }
}
