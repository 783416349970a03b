package dev.lockweave.hold;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One call's share of a lock. The lock goes when its last share is released. */
public final class Hold {
  private final Grant grant;
  final Passage passage;

  // Guarded by the grant.
  boolean reenterable = true;
  boolean released;
  @Nullable Thread interruptOnLoss;

  Hold(Grant grant, Passage passage) {
    this.grant = grant;
    this.passage = passage;
  }

  public String key() {
    return grant.key();
  }

  /** Why the lock is gone, as far as this node knows; null while it stands. */
  public @Nullable String loss() {
    return grant.loss();
  }

  /** Asks the store now, so that {@link #loss} is current. Always completes normally. */
  public CompletableFuture<?> confirm() {
    return grant.confirm();
  }

  /** Interrupts this thread if the lock is lost before the method has {@link #returned}. */
  public void interruptOnLoss() {
    grant.interruptOnLoss(this, Thread.currentThread());
  }

  /** The method has returned. The caller's later calls still re-enter, as in one transaction. */
  public void returned() {
    grant.returned(this);
  }

  /** The method has returned and its work goes on elsewhere: the caller's later calls must wait. */
  public void leaveCaller() {
    grant.leaveCaller(this);
  }

  /**
   * Gives up this share. Completes, always normally, when the store has acknowledged the release or
   * failed to, or the lock has been handed on. {@link #loss} is final from then on.
   */
  public CompletableFuture<?> release(Ending ending) {
    return grant.release(this, ending);
  }
}
