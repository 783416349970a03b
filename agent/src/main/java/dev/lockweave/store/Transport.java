package dev.lockweave.store;

/** The part of a remote store that talks to it. It is called on the {@link Dispatcher}'s thread. */
public interface Transport {
  /**
   * Takes charge of a lane, which stays with the transport until it calls {@link Lane#handBack} or
   * {@link Lane#fail}.
   */
  void take(Lane lane);

  /** Sends what it has taken as one batch, now or when an earlier batch returns. */
  void flush();
}
