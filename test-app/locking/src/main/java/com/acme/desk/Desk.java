package com.acme.desk;

import dev.lockweave.DistributedLock;
import dev.lockweave.PreventRepeat;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The methods that rules select. Each does whatever work its thread was given. */
final class Desk {
  void exclusive(String key) {
    Work.run();
  }

  void impatient(String key) {
    Work.run();
  }

  void fixed(String key) {
    Work.run();
  }

  void fair(String key) {
    Work.run();
  }

  void read(String key) {
    Work.run();
  }

  void write(String key) {
    Work.run();
  }

  void semaphore(String key) {
    Work.run();
  }

  void dedupe(String key) {
    Work.run();
  }

  void once(String key) {
    Work.run();
  }

  void tick(String key) {
    Work.run();
  }

  void perUser(String key) {
    Work.run();
  }

  void observed(String key) {
    Work.run();
  }

  void off(String key) {
    Work.run();
  }

  void conditional(String key) {
    Work.run();
  }

  void outageLocal(String key) {
    Work.run();
  }

  void outageProceed(String key) {
    Work.run();
  }

  void lostThrow(String key) {
    Work.run();
  }

  void lostInterrupt(String key) {
    Work.run();
  }

  void ownException(String key) {
    Work.run();
  }

  void pair(String key) {
    Work.run();
  }

  void twoRules(String key) {
    Work.run();
  }

  long fallback(String key) {
    Work.run();
    return 1;
  }

  List<String> skip(String key) {
    Work.run();
    return Collections.singletonList("ran");
  }

  @DistributedLock(name = "annotated", key = "key", waitTime = "forever")
  void annotated(String key) {
    Work.run();
  }

  @DistributedLock(
      name = "annotated-pool",
      key = "key",
      type = "semaphore",
      permits = 3,
      waitTime = "forever")
  void annotatedPool(String key) {
    Work.run();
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
    Work.run();
  }

  private void moveSoon(List<String> accounts) {
    Work.run();
  }

  @PreventRepeat(window = "10m", message = "Already submitted")
  private void submit(Order order) {
    Work.run();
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
