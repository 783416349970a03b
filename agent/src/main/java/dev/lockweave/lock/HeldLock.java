package dev.lockweave.lock;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One call's share of a lock. The lock goes when its last share is released. */
public final class HeldLock {
  private final Grant grant;
  final InterceptionPoint passage;

  // Guarded by the grant.
  @Nullable Map<String, Grant> listedIn;
  boolean released;
  boolean leftThread;
  @Nullable Thread interruptOnLoss;

  HeldLock(Grant grant, InterceptionPoint passage) {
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

  /** As {@link #confirm()}, asking once for each lock however many of its shares there are. */
  public static CompletableFuture<?> confirmAll(Stream<HeldLock> holds) {
    return FutureWaits.all(
        holds.map(hold -> hold.grant).distinct().map(Grant::confirm).collect(Collectors.toList()));
  }

  /** Interrupts this thread if the lock is lost before the method has returned. */
  public void interruptOnLoss() {
    grant.interruptOnLoss(this, Thread.currentThread());
  }

  /** The method has returned a publisher. Its call goes on, but no longer on this thread. */
  public void leaveThread() {
    grant.leaveThread(this);
  }

  /** The method has returned. Later calls re-enter only as part of {@code heir}, a transaction. */
  public void leaveTo(LockOwner heir) {
    grant.leaveTo(this, heir);
  }

  /** The call's work was rolled back, so it counts as failed however its outermost share ends. */
  public void rolledBack() {
    grant.rolledBack();
  }

  /** The method has returned and its work goes on elsewhere: the caller's later calls must wait. */
  public void leaveCaller() {
    grant.leaveCaller(this);
  }

  /**
   * Gives up this share. Completes, always normally, when the store has acknowledged the release or
   * failed to, or the lock has been handed on. {@link #loss} is final from then on.
   */
  public CompletableFuture<?> release(CallOutcome ending) {
    return grant.release(this, ending);
  }
}
