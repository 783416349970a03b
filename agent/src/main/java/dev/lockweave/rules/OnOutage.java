package dev.lockweave.rules;

/** What a call does when the store does not answer. */
public enum OnOutage {
  FAIL,
  /** Excludes within this JVM only. */
  LOCAL,
  PROCEED;

  @Override
  public String toString() {
    return Keywords.of(this);
  }
}
