package dev.lockweave.store;

/**
 * The part of a remote store that talks to it. It is called on the {@link RequestDispatcher}'s
 * thread.
 */
public interface StoreTransport {
  /**
   * Accepts a queue, which stays with the transport until it calls {@link KeyRequestQueue#handBack}
   * or {@link KeyRequestQueue#failAll}.
   */
  void take(KeyRequestQueue queue);

  /** Sends what it has taken as one batch, now or when an earlier batch returns. */
  void flush();

  /** A release has been queued. Whatever this makes a caller ask for can leave in its batch. */
  default void releaseQueued(Claim claim) {}
}
