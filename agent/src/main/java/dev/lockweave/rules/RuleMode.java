package dev.lockweave.rules;

/** Whether a rule locks. */
public enum RuleMode {
  ENFORCE,
  /** Never blocks or fails a call, and counts the overlaps that it would have prevented. */
  OBSERVE,
  OFF;

  @Override
  public String toString() {
    return Keywords.of(this);
  }
}
