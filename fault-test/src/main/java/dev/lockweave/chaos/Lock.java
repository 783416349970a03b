package dev.lockweave.chaos;

import java.util.List;

/** Runs a body under a lock. */
interface Lock {
  /** What the caller was told. */
  enum Outcome {
    RAN,
    BUSY,
    UNAVAILABLE,
    LOST
  }

  Outcome call(Kind kind, List<Integer> keys, Runnable body);

  /** Follows the last call. */
  default void stop() {}
}
