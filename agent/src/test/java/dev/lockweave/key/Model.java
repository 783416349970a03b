package dev.lockweave.key;

/** Sample values. Their class names are part of the frozen digests, so they must not move. */
public final class Model {
  private Model() {}

  public enum Status {
    PAID {
      @Override
      public String toString() {
        return "Paid in full";
      }
    },
    OPEN
  }

  public record Item(String sku, int count) {}

  record Code(String text) {
    @Override
    public String toString() {
      return "#" + text;
    }
  }
}
