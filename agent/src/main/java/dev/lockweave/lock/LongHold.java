package dev.lockweave.lock;

import dev.lockweave.host.Log;
import dev.lockweave.text.Printable;
import java.time.Duration;

/** A lock that has been held for longer than its rule's {@code warn-hold}. */
public final class LongHold {
  private final Lease lease;

  LongHold(Lease lease) {
    this.lease = lease;
  }

  public String key() {
    return lease.key();
  }

  /** The text by which the store knows the holder. */
  public String holder() {
    return lease.holderText();
  }

  /** Where the holder is now. Empty once the call has left its thread, which does other work. */
  public StackTraceElement[] stack() {
    return lease.calls.isOnThread() ? lease.thread.getStackTrace() : new StackTraceElement[0];
  }

  /** The origin of the transaction that keeps the lock after its method returned, or "". */
  public String openTransaction() {
    LockOwner owner = lease.calls.ownerAfterReturn();
    return owner == null ? "" : owner.transactionOrigin();
  }

  void log(boolean released) {
    lease.spec.metrics.longHoldLog.log(line -> Log.warn(line, stack()), () -> describe(released));
  }

  private String describe(boolean released) {
    return "Rule '"
        + lease.spec.name
        + "': thread '"
        + lease.thread.getName()
        + (released ? "' held " : "' has held ")
        + key()
        + " for "
        + Printable.duration(Duration.ofNanos(System.nanoTime() - lease.heldSince))
        + ", longer than warn-hold."
        + (released ? "" : whatItWaitsFor());
  }

  private String whatItWaitsFor() {
    String transaction = openTransaction();
    if (!transaction.isEmpty()) {
      return " The method has returned, and the lock waits for the end of " + transaction + ".";
    }
    return lease.calls.isOnThread()
        ? ""
        : " The method has returned, and its future or publisher has not ended.";
  }
}
