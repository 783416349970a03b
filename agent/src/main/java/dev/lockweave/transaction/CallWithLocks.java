package dev.lockweave.transaction;

/** What this package needs to know of a call that has acquired its locks. */
public interface CallWithLocks extends CommitCheck {
  /** The locked method, as {@code com.acme.Accounts#deposit}. */
  String methodName();

  /** Whether the body must see what other holders of its locks have written. */
  boolean protectsReads();

  /** The {@link System#nanoTime} at which the newest lock that protects reads was acquired. */
  long lockTime();

  /** Whether any of its locks is still held, by the call itself or by its transaction. */
  boolean holdsLocks();

  /** Warns, once for each calling method, that the transaction read something before the lock. */
  void warnOfEarlierReads(String callingMethod);

  /** An error that says what was stale, and that {@code callingMethod} should be locked instead. */
  RuntimeException staleReadError(String whatChanged, String callingMethod);

  /** Keeps the transactions that the call is part of from committing. */
  void refuseCommit(RuntimeException reason);
}
