package dev.lockweave.async;

import java.util.concurrent.CompletableFuture;

/** What must happen between the end of a method's later work and its caller's hearing of it. */
public interface CompletionListener {
  /** Never blocks, and completes normally, perhaps on a thread that must not be held up. */
  CompletableFuture<?> workEnded(boolean failed);

  /** Called after that, for work that succeeded. Throws if the caller must see a failure. */
  void throwIfLost();
}
