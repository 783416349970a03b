package dev.lockweave.store;

/** One holder of one key, as the store has it. */
public final class StoredLock {
  public final String key;

  /** A {@link HolderInfo}'s text, or a foreign client's. */
  public final String holder;

  /** Negative for a lock that never expires. */
  public final long ttlMillis;

  /** False once a dedupe or once call has ended, and only its window keeps the key. */
  public final boolean running;

  public StoredLock(String key, String holder, long ttlMillis, boolean running) {
    this.key = key;
    this.holder = holder;
    this.ttlMillis = ttlMillis;
    this.running = running;
  }
}
