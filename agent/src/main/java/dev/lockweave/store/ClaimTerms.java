package dev.lockweave.store;

/** What a rule asks of the store, whatever the key. */
public final class ClaimTerms {
  public final LockType type;

  /** How long the store keeps a claim that is not renewed. */
  public final long leaseMillis;

  /** Whether {@link LockStore#renew} extends the lease, or only checks that it is still held. */
  public final boolean renewed;

  /** For a semaphore: a claim is granted while fewer than this many are held. */
  public final int permits;

  /** For dedupe and once: how long after the grant, by the store's clock, the key stays taken. */
  public final long windowMillis;

  public ClaimTerms(
      LockType type, long leaseMillis, boolean renewed, int permits, long windowMillis) {
    this.type = type;
    this.leaseMillis = leaseMillis;
    this.renewed = renewed;
    this.permits = permits;
    this.windowMillis = windowMillis;
  }
}
