package dev.lockweave.async;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Releases a call's locks between the end of its work and the moment its caller learns of that. */
public interface CompletionListener {
  /** Never blocks, and completes normally, perhaps on the store's own thread. */
  CompletableFuture<?> workEnded(boolean failed);

  /** Blocks for the result of {@link #workEnded}, within the store's time-out. */
  void awaitStore(CompletableFuture<?> release);

  /** For work that succeeded, once its locks are released. Throws if the call must fail anyway. */
  void throwIfLost();

  /** The exception of {@link #throwIfLost}, or null. */
  default @Nullable RuntimeException lossException() {
    try {
      throwIfLost();
      return null;
    } catch (RuntimeException lost) {
      return lost;
    }
  }
}
