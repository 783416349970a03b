package dev.lockweave.lock;

/** The store is available, but the call cannot have the lock. */
public final class LockRefusedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Why the lock was refused. */
  public enum Reason {
    BUSY,
    /** The call holds the read lock, so to wait for the write lock would be to wait for itself. */
    WRITE_INSIDE_READ,
    /** The enclosing call, whose lock this one would re-enter, has lost it. */
    LOST
  }

  public final Reason reason;
  public final String key;

  /** When busy: the holder's text in the store, or empty. */
  public final String holder;

  /** When busy: how long the key stays taken unless it is renewed; negative if unknown. */
  public final long ttlMillis;

  /** When busy: sentences that name the cycle in which the call was waiting, or empty. */
  public final String deadlock;

  private LockRefusedException(
      Reason reason, String key, String holder, long ttlMillis, String deadlock) {
    super(reason + " " + key, null, false, false);
    this.reason = reason;
    this.key = key;
    this.holder = holder;
    this.ttlMillis = ttlMillis;
    this.deadlock = deadlock;
  }

  static LockRefusedException busy(String key, String holder, long ttlMillis, String deadlock) {
    return new LockRefusedException(Reason.BUSY, key, holder, ttlMillis, deadlock);
  }

  static LockRefusedException writeInsideRead(String key) {
    return new LockRefusedException(Reason.WRITE_INSIDE_READ, key, "", -1, "");
  }

  static LockRefusedException lost(String key) {
    return new LockRefusedException(Reason.LOST, key, "", -1, "");
  }
}
