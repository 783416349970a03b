package dev.lockweave.lock;

import dev.lockweave.host.Log;
import dev.lockweave.text.Printable;
import java.time.Duration;

/** A hold that has lasted longer than its rule's {@code warn-hold}. */
public final class LongHold {
  private final Grant grant;

  LongHold(Grant grant) {
    this.grant = grant;
  }

  public String key() {
    return grant.key();
  }

  /** The text by which the store knows the holder. */
  public String holder() {
    return grant.holder();
  }

  /** Where the holder is now. Empty once the call has left its thread, which does other work. */
  public StackTraceElement[] stack() {
    return grant.isOnThread() ? grant.thread().getStackTrace() : new StackTraceElement[0];
  }

  void log(boolean ended) {
    grant.demand.tally.longHolds.log(line -> Log.warn(line, stack()), () -> describe(ended));
  }

  private String describe(boolean ended) {
    return "Rule '"
        + grant.demand.name
        + "': thread '"
        + grant.thread().getName()
        + (ended ? "' held " : "' has held ")
        + key()
        + " for "
        + Printable.duration(Duration.ofNanos(System.nanoTime() - grant.since))
        + ", longer than warn-hold."
        + (ended || grant.isOnThread()
            ? ""
            : " The method has returned, and its future or publisher has not ended.");
  }
}
