package dev.lockweave.lock;

/** Why a lock was not given, although the store is there. */
public final class LockRefusedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** The kinds of refusal. */
  public enum Reason {
    BUSY,
    /** Waiting for the write lock would be waiting for oneself. */
    WRITE_INSIDE_READ,
    /** The enclosing call, whose lock this one would re-enter, has lost it. */
    LOST
  }

  public final Reason reason;
  public final String key;

  /** When busy: the holder's owner text, or empty. */
  public final String holder;

  /** When busy: how long the key stays taken unless it is renewed; negative if unknown. */
  public final long ttlMillis;

  /** When busy: sentences that name the cycle in which the call was waiting, or empty. */
  public final String deadlock;

  LockRefusedException(Reason reason, String key, String holder, long ttlMillis) {
    this(reason, key, holder, ttlMillis, "");
  }

  private LockRefusedException(
      Reason reason, String key, String holder, long ttlMillis, String deadlock) {
    super(reason + " " + key, null, false, false);
    this.reason = reason;
    this.key = key;
    this.holder = holder;
    this.ttlMillis = ttlMillis;
    this.deadlock = deadlock;
  }

  LockRefusedException in(String cycle) {
    return new LockRefusedException(reason, key, holder, ttlMillis, cycle);
  }
}
