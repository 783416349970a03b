package dev.lockweave.lock;

import dev.lockweave.store.LockType;

/** How a call ended, which decides whether a dedupe or once key stays taken after it. */
public enum CallOutcome {
  COMPLETED,
  /** It threw, or its transaction was rolled back. */
  FAILED,
  NEVER_RAN;

  boolean keepsWindow(LockType type) {
    return type == LockType.ONCE ? this != NEVER_RAN : type == LockType.DEDUPE && this == COMPLETED;
  }
}
