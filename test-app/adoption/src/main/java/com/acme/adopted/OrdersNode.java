package com.acme.adopted;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Scanner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;

/**
 * Answers each line of its input with one line: {@code call NAME}, {@code self NAME}, {@code hold
 * NAME} (stays inside the method until {@code release}), {@code sign-out}, {@code sign-in}.
 */
public final class OrdersNode {
  private final Semaphore release = new Semaphore(0);
  private final Orders orders;
  private CompletableFuture<String> held;

  private OrdersNode(Orders orders) {
    this.orders = orders;
  }

  public static void main(String[] args) {
    try (var context = new AnnotationConfigApplicationContext(OrdersConfiguration.class);
        var input = new Scanner(System.in)) {
      OrdersNode node = new OrdersNode(context.getBean(Orders.class));
      while (input.hasNextLine()) {
        String[] words = input.nextLine().split(" ");
        System.out.println(node.execute(words[0], words[words.length - 1]));
      }
    }
  }

  private String execute(String command, String name) {
    switch (command) {
      case "hold":
        var entered = new CompletableFuture<String>();
        Orders.work =
            () -> {
              Orders.work = () -> {};
              entered.complete("holding");
              release.acquireUninterruptibly();
            };
        held = CompletableFuture.supplyAsync(() -> execute("call", name));
        return entered.applyToEither(held, first -> first).join();
      case "release":
        release.release();
        return held.join();
      case "sign-in", "sign-out":
        Security.userId = command.equals("sign-in") ? Long.valueOf(42) : null;
        return "done";
      default:
        try {
          return String.valueOf(
              command.equals("self") ? orders.selfCall(name) : call(orders, name));
        } catch (Exception | LinkageError e) {
          return e.getClass().getSimpleName() + ": " + e.getMessage();
        }
    }
  }

  static Object call(Orders orders, String name) throws IOException {
    var request = new Orders.Request("u%1", 7);
    switch (name) {
      case "pay" -> orders.pay(new BigDecimal("1.50"));
      case "export" -> orders.export();
      case "report" -> orders.report();
      case "upload" -> orders.upload(new Object());
      case "submit" -> orders.submit(request);
      case "vote" -> orders.vote("Aa", 2);
      case "vote-other" -> orders.vote("BB", 2);
      case "move" -> orders.move(1, "a:b");
      case "move-badly" -> orders.move(-1, "a");
      case "ship" -> orders.ship(request, List.of("x", "y"));
      case "count" -> orders.count();
      case "notify" -> orders.notifyOnce();
      case "transfer" -> orders.transfer(3, "rent", 4);
      case "greet" -> orders.greet();
      case "move-and-tell" -> {
        return orders.move(2, "b");
      }
      default -> throw new IllegalArgumentException(name);
    }
    return "ran";
  }
}
