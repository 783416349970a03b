package dev.lockweave.lock;

import dev.lockweave.store.HolderInfo;
import dev.lockweave.text.Printable;
import java.time.Duration;
import java.util.stream.Stream;

/** A call that waits for a lock which someone else holds, as operators are shown it. */
public final class WaitingCall {
  public final String rule;
  public final String key;
  public final String thread;
  public final Duration waited;
  private final LockOwner owner;

  WaitingCall(Acquisition acquisition) {
    this.rule = acquisition.spec.name;
    this.key = acquisition.key;
    this.thread = acquisition.thread().getName();
    this.waited = acquisition.waited();
    this.owner = acquisition.owner();
  }

  /** The keys that the call holds meanwhile, through which it can be part of a deadlock. */
  public Stream<String> heldKeys() {
    return owner.heldKeys();
  }

  String describeSlowWait(String holder) {
    return "Rule '"
        + rule
        + "': thread '"
        + thread
        + "' has waited "
        + Printable.duration(waited)
        + " for "
        + key
        + ", longer than warn-wait."
        + (holder.isEmpty() ? "" : " It is held by " + HolderInfo.describe(holder) + ".");
  }
}
