package com.acme.bank;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;

/** Makes the calls that a test asks for, in whichever host it runs. */
public final class Teller {
  private final boolean inMonitor = Boolean.getBoolean("bank.synchronized");
  private final CompletableFuture<Void> mayLeave = new CompletableFuture<>();
  private CompletableFuture<Void> heldCall;

  public static void main(String[] args) {
    serve(new Teller()::answer);
  }

  /** Answers each line of standard input with one line, naming the class of any exception. */
  public static void serve(UnaryOperator<String> answers) {
    new BufferedReader(new InputStreamReader(System.in, UTF_8))
        .lines()
        .forEach(
            command -> {
              try {
                System.out.println(answers.apply(command));
              } catch (RuntimeException e) {
                String name = e.getClass().getSimpleName();
                if (!name.equals("LockBusyException")) {
                  e.printStackTrace();
                }
                System.out.println(name);
              }
            });
  }

  public String answer(String command) {
    String[] words = command.split(" ");
    switch (words[0]) {
      case "post":
        post(words[1], () -> {});
        return "posted";
      case "read-home":
        post(words[1], () -> System.getProperty("user.home"));
        return "read";
      case "enter":
        enter(words[1]);
        return "inside";
      case "leave":
        mayLeave.complete(null);
        heldCall.join();
        return "left";
      case "key-reads":
        return Entry.KEY_READS.toString();
      case "where":
        return new Throwable().getStackTrace()[0] + " " + getClass().getClassLoader().getClass();
      default:
        throw new IllegalArgumentException(command);
    }
  }

  /** Starts a call on another thread, which stays in the method until it may leave. */
  private void enter(String account) {
    CompletableFuture<Void> inside = new CompletableFuture<>();
    Runnable stay =
        () -> {
          inside.complete(null);
          mayLeave.join();
        };
    heldCall =
        CompletableFuture.runAsync(() -> post(account, stay), call -> new Thread(call).start());
    CompletableFuture.anyOf(inside, heldCall).join();
  }

  // A ledger for each call, so that its monitor cannot be what keeps calls apart.
  private void post(String account, Runnable work) {
    if (inMonitor) {
      new Ledger().postInMonitor(new Entry(account), work);
    } else {
      new Ledger().post(new Entry(account), work);
    }
  }
}
