package dev.lockweave.rules;

/** When a lock is released. */
public enum ReleaseMode {
  /** Once a returned future or publisher, and any open transaction, has ended. */
  ON_COMPLETION,
  ON_RETURN;

  @Override
  public String toString() {
    return Keywords.of(this);
  }
}
