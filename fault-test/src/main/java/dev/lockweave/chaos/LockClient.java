package dev.lockweave.chaos;

import java.util.List;

/** Runs a body under a lock. */
interface LockClient {
  /** Whose lock the workers use. */
  enum Type {
    AGENT,
    RLOCK,
    /** A lock that does not work, to show that the checks can fail. */
    BROKEN
  }

  /** What the caller was told. */
  enum Outcome {
    RAN,
    BUSY,
    UNAVAILABLE,
    LOST,
    /** The heap was full, or the transaction was rolled back. */
    FAILED
  }

  Outcome call(CallKind kind, List<Integer> keys, Runnable body);

  /** Runs after the last call. */
  default void stop() {}
}
