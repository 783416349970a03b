package dev.lockweave.expression;

import java.util.List;
import java.util.Map;

/** An application's classes, none of them public. */
final class Model {
  static final String REGION = "eu";

  private Model() {}

  enum Status {
    PAID {
      @Override
      public String toString() {
        return "Paid in full";
      }
    },
    OPEN
  }

  record Item(String sku, int count) {}

  record Code(String text) {
    @Override
    public String toString() {
      return "#" + text;
    }
  }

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
