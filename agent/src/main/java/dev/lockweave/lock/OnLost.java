package dev.lockweave.lock;

import java.util.Locale;

/** What happens, beyond an error in the log, when a lock is lost during its call. */
public enum OnLost {
  /** An open transaction is rolled back and the call fails; with none, the result stands. */
  ROLLBACK,
  THROW,
  /** As {@link #THROW}, and the thread is interrupted at once. */
  INTERRUPT,
  LOG;

  public boolean preventsCommit() {
    return this != LOG;
  }

  /** Whether the call fails even if it is part of no transaction. */
  public boolean alwaysFailsCall() {
    return this == THROW || this == INTERRUPT;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
