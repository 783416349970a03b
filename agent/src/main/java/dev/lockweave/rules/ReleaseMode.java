package dev.lockweave.rules;

/** When a hold ends. */
public enum ReleaseMode {
  /** Once a returned future or publisher, and any open transaction, has ended. */
  ON_COMPLETION,
  ON_RETURN;

  @Override
  public String toString() {
    return Words.of(this);
  }
}
