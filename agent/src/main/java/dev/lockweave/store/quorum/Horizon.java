package dev.lockweave.store.quorum;

import dev.lockweave.store.ClaimTerms;

/** The longest that a claim can last. Types with and without a window never share a key. */
final class Horizon {
  static final Horizon NONE = new Horizon(0, 0);

  private final long exclusiveMillis;
  private final long windowedMillis;

  private Horizon(long exclusiveMillis, long windowedMillis) {
    this.exclusiveMillis = exclusiveMillis;
    this.windowedMillis = windowedMillis;
  }

  static Horizon covering(ClaimTerms terms) {
    return terms.type.hasWindow() ? new Horizon(0, life(terms)) : new Horizon(life(terms), 0);
  }

  static Horizon parse(String text) {
    String[] numbers = text.split(" ", -1);
    return text.matches("\\d{1,18} \\d{1,18}")
        ? new Horizon(Long.parseLong(numbers[0]), Long.parseLong(numbers[1]))
        : NONE;
  }

  Horizon and(Horizon other) {
    return new Horizon(
        Math.max(exclusiveMillis, other.exclusiveMillis),
        Math.max(windowedMillis, other.windowedMillis));
  }

  boolean covers(ClaimTerms terms) {
    return of(terms) >= life(terms);
  }

  /** For the claims that can share a key with these terms. */
  long of(ClaimTerms terms) {
    return terms.type.hasWindow() ? windowedMillis : exclusiveMillis;
  }

  long longest() {
    return Math.max(exclusiveMillis, windowedMillis);
  }

  @Override
  public String toString() {
    return exclusiveMillis + " " + windowedMillis;
  }

  private static long life(ClaimTerms terms) {
    return Math.max(terms.leaseMillis, terms.windowMillis);
  }
}
