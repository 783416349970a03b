package dev.lockweave.store.quorum;

import dev.lockweave.store.ClaimTerms;

/**
 * The longest that a claim can last, kept apart for the types with and without a window, which
 * never share a key.
 */
final class LongestLifetimes {
  static final LongestLifetimes NONE = new LongestLifetimes(0, 0);

  private final long exclusiveMillis;
  private final long windowedMillis;

  private LongestLifetimes(long exclusiveMillis, long windowedMillis) {
    this.exclusiveMillis = exclusiveMillis;
    this.windowedMillis = windowedMillis;
  }

  static LongestLifetimes forTerms(ClaimTerms terms) {
    return terms.type.hasWindow()
        ? new LongestLifetimes(0, lifetime(terms))
        : new LongestLifetimes(lifetime(terms), 0);
  }

  static LongestLifetimes parse(String text) {
    String[] numbers = text.split(" ", -1);
    return text.matches("\\d{1,18} \\d{1,18}")
        ? new LongestLifetimes(Long.parseLong(numbers[0]), Long.parseLong(numbers[1]))
        : NONE;
  }

  LongestLifetimes and(LongestLifetimes other) {
    return new LongestLifetimes(
        Math.max(exclusiveMillis, other.exclusiveMillis),
        Math.max(windowedMillis, other.windowedMillis));
  }

  boolean covers(ClaimTerms terms) {
    return of(terms) >= lifetime(terms);
  }

  /** The longest lifetime of the claims that can share a key with these terms. */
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

  private static long lifetime(ClaimTerms terms) {
    return Math.max(terms.leaseMillis, terms.windowMillis);
  }
}
