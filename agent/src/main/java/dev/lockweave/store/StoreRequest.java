package dev.lockweave.store;

import java.util.concurrent.CompletableFuture;

/**
 * One request to a remote store, and its answer. Only the {@link RequestDispatcher}'s thread uses
 * it.
 */
public final class StoreRequest {
  /** What is asked. */
  public enum Kind {
    ACQUIRE,
    /** Puts back what is left of a lock, or of a window, that the store may have lost. */
    RESTORE,
    RENEW,
    RELEASE
  }

  public final Kind kind;
  public final Claim claim;

  /** The text to show as the holder. */
  public final String holder;

  /** For a release or a restore: the call has ended, and only its window is to stay. */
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

  static StoreRequest restore(Claim claim, long leaseMillis, long windowMillis, boolean ended) {
    ClaimTerms terms = claim.terms;
    ClaimTerms left =
        new ClaimTerms(terms.type, leaseMillis, terms.renewed, terms.permits, windowMillis);
    Claim rest = new Claim(left, claim.key, claim.holderText, false);
    return new StoreRequest(Kind.RESTORE, rest, claim.holderText, ended);
  }

  /** The {@link System#nanoTime} after which the request must not take effect. */
  public long deadline() {
    return deadline;
  }
}
