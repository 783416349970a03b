package dev.lockweave.store;

import dev.lockweave.host.Log;

/** The store could not answer. The message holds no password, so it can be shown. */
public final class StoreException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public StoreException(String message) {
    // An outage can fail a million calls, and the stack would only show an event loop.
    super(Log.scrub(message), null, false, false);
  }
}
