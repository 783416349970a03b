package com.acme.app;

import dev.lockweave.DistributedLock;
import dev.lockweave.PreventRepeat;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The methods that rules select. Each runs the body that {@link MethodInvoker} has set. */
final class LockedMethods {
  void exclusive(String key) {
    MethodInvoker.runBody();
  }

  void noWait(String key) {
    MethodInvoker.runBody();
  }

  void fixed(String key) {
    MethodInvoker.runBody();
  }

  void fair(String key) {
    MethodInvoker.runBody();
  }

  void read(String key) {
    MethodInvoker.runBody();
  }

  void write(String key) {
    MethodInvoker.runBody();
  }

  void semaphore(String key) {
    MethodInvoker.runBody();
  }

  void dedupe(String key) {
    MethodInvoker.runBody();
  }

  void once(String key) {
    MethodInvoker.runBody();
  }

  void tick(String key) {
    MethodInvoker.runBody();
  }

  void perUser(String key) {
    MethodInvoker.runBody();
  }

  void observed(String key) {
    MethodInvoker.runBody();
  }

  void off(String key) {
    MethodInvoker.runBody();
  }

  void conditional(String key) {
    MethodInvoker.runBody();
  }

  void outageLocal(String key) {
    MethodInvoker.runBody();
  }

  void outageProceed(String key) {
    MethodInvoker.runBody();
  }

  void lostThrow(String key) {
    MethodInvoker.runBody();
  }

  void lostInterrupt(String key) {
    MethodInvoker.runBody();
  }

  void ownException(String key) {
    MethodInvoker.runBody();
  }

  void pair(String key) {
    MethodInvoker.runBody();
  }

  void twoRules(String key) {
    MethodInvoker.runBody();
  }

  long fallback(String key) {
    MethodInvoker.runBody();
    return 1;
  }

  List<String> skip(String key) {
    MethodInvoker.runBody();
    return Collections.singletonList("ran");
  }

  @DistributedLock(name = "annotated", key = "key", waitTime = "forever")
  void annotated(String key) {
    MethodInvoker.runBody();
  }

  @DistributedLock(
      name = "annotated-pool",
      key = "key",
      type = "semaphore",
      permits = 3,
      waitTime = "forever")
  void annotatedPool(String key) {
    MethodInvoker.runBody();
  }

  /** The key is a list of accounts, with commas, or a range such as {@code 1..100}. */
  void transfer(String key) {
    move(accounts(key));
  }

  void transferSoon(String key) {
    moveSoon(accounts(key));
  }

  void order(String key) {
    submit(new Order(key));
  }

  private void move(List<String> accounts) {
    MethodInvoker.runBody();
  }

  private void moveSoon(List<String> accounts) {
    MethodInvoker.runBody();
  }

  @PreventRepeat(window = "10m", message = "Already submitted")
  private void submit(Order order) {
    MethodInvoker.runBody();
  }

  private static List<String> accounts(String key) {
    String[] range = key.split("\\.\\.");
    return range.length == 1
        ? Arrays.asList(key.split(","))
        : IntStream.rangeClosed(Integer.parseInt(range[0]), Integer.parseInt(range[1]))
            .mapToObj(Integer::toString)
            .collect(Collectors.toList());
  }

  /** A bean with neither equals nor toString. */
  static final class Order {
    final String item;

    Order(String item) {
      this.item = item;
    }
  }

  /** The application's own way to say "busy". */
  static final class TryLater extends RuntimeException {
    TryLater(String message) {
      super(message);
    }
  }
}
