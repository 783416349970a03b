package dev.lockweave.expression;

import dev.lockweave.key.Model.Item;
import dev.lockweave.key.Model.Status;
import java.util.List;
import java.util.Map;

/** An application's classes, none of them public. */
final class Shop {
  static final String REGION = "eu";

  private Shop() {}

  static class Entity {
    private final long id = 7;
  }

  static final class Order extends Entity {
    Order parent;
    Status status = Status.PAID;
    List<Item> items = List.of(new Item("b", 1), new Item("a", 0));
    Map<String, Item> bySku = Map.of("a", new Item("a", 0));
    boolean cancelled;
    private final String customer = "field";

    public String getCustomer() {
      return "getter";
    }

    private boolean isUrgent() {
      return true;
    }

    public String getBroken() {
      throw new IllegalStateException("no session");
    }

    public boolean cancel() {
      cancelled = true;
      return true;
    }
  }

  static String pick(long value) {
    return "long";
  }

  static String pick(Object value) {
    return "object";
  }

  static String pick(CharSequence value) {
    return "text";
  }

  static String pick(String first, int... more) {
    return "varargs" + more.length;
  }

  static String twice(int value) {
    return String.valueOf(2 * value);
  }
}
