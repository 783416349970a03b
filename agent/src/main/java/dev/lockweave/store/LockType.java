package dev.lockweave.store;

import java.util.Locale;

/** The ways in which calls with one key can exclude each other. */
public enum LockType {
  EXCLUSIVE,
  FAIR,
  READ,
  WRITE,
  SEMAPHORE,
  DEDUPE,
  ONCE;

  /** Whether the key stays taken after the call, until a window has passed. */
  public boolean hasWindow() {
    return this == DEDUPE || this == ONCE;
  }

  /** The word for this type in a rules file. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
