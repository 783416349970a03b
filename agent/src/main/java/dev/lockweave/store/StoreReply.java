package dev.lockweave.store;

/** The store's answer about a claim. */
public final class StoreReply {
  /** What the store found. */
  public enum Status {
    /** The claim was granted, renewed or released, as asked. */
    DONE,
    /** Another claim holds the key. */
    BUSY,
    /** The claim was no longer held. */
    LOST,
    /** The claim was no longer held, because an operator released it. */
    EVICTED
  }

  public static final StoreReply DONE = new StoreReply(Status.DONE, 0, 0, "");
  public static final StoreReply LOST = new StoreReply(Status.LOST, 0, 0, "");
  public static final StoreReply EVICTED = new StoreReply(Status.EVICTED, 0, 0, "");

  public final Status status;

  /** After a release: how many other nodes are waiting, where the store can tell. */
  public final int waiting;

  /** When busy: how long until the other claim expires, which wakes nobody. Negative if unknown. */
  public final long ttlMillis;

  /** When busy: the holder text of a holder, or empty if there is none to name. */
  public final String holder;

  private StoreReply(Status status, int waiting, long ttlMillis, String holder) {
    this.status = status;
    this.waiting = waiting;
    this.ttlMillis = ttlMillis;
    this.holder = holder;
  }

  public static StoreReply released(int waiting) {
    return waiting == 0 ? DONE : new StoreReply(Status.DONE, waiting, 0, "");
  }

  public static StoreReply busy(long ttlMillis, String holder) {
    return new StoreReply(Status.BUSY, 0, ttlMillis, holder);
  }
}
