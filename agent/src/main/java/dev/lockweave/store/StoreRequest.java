package dev.lockweave.store;

import java.util.concurrent.CompletableFuture;

/**
 * One question to a remote store, and its answer. Only the {@link RequestDispatcher}'s thread uses
 * it.
 */
public final class StoreRequest {
  /** What is asked. */
  public enum Kind {
    ACQUIRE,
    /** An acquire of what is left of a claim that the store has forgotten. */
    RESTORE,
    RENEW,
    RELEASE
  }

  public final Kind kind;
  public final Claim claim;

  /** The text to show as the holder. */
  public final String holder;

  public final boolean keepWindow;

  final CompletableFuture<StoreReply> future = new CompletableFuture<>();
  long deadline;
  boolean sent;
  long sentAt;
  boolean ended;

  StoreRequest(Kind kind, Claim claim, String holder, boolean keepWindow) {
    this.kind = kind;
    this.claim = claim;
    this.holder = holder;
    this.keepWindow = keepWindow;
  }

  /** The {@link System#nanoTime} after which the request must not take effect. */
  public long deadline() {
    return deadline;
  }
}
