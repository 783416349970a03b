package dev.lockweave.invocation;

import dev.lockweave.async.ReactorPublishers;
import dev.lockweave.lock.LockOwner;
import dev.lockweave.transaction.LockedBody;
import dev.lockweave.transaction.ReactiveCommits;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One subscription to a locked method's publisher. */
final class LockedSubscription implements ReactorPublishers.Work {
  /** Under this key a Reactor context has the owner whose locks nested subscriptions re-enter. */
  private static final Object OWNER_KEY = LockedSubscription.class;

  private final DeferredCall call;
  private final TargetMethod target;
  private final ReactorPublishers reactor;

  LockedSubscription(DeferredCall call, TargetMethod target, ReactorPublishers reactor) {
    this.call = call;
    this.target = target;
    this.reactor = reactor;
  }

  /** A new owner, which re-enters what the subscribing thread and any outer subscription hold. */
  static LockOwner ownerIn(Map<Object, Object> context) {
    LockOwner own = LockOwner.ofCurrentThread().fork();
    LockOwner outer = (LockOwner) context.get(OWNER_KEY);
    return outer == null ? own : own.within(outer);
  }

  /**
   * The publisher, whose nested subscriptions re-enter what the owner holds, and whose transactions
   * check the body's locks before they commit.
   */
  static Object underLocks(
      Object publisher, LockOwner owner, @Nullable LockedBody body, ReactorPublishers reactor) {
    Object owned = reactor.withContext(publisher, OWNER_KEY, owner);
    return body == null ? owned : ReactiveCommits.checkedFor(body, owned, reactor);
  }

  @Override
  public CompletableFuture<?> start() {
    return call.acquire();
  }

  @Override
  public Object publisher() {
    try {
      Object publisher = call.run();
      if (!call.hasBodyRun()) {
        return publisher != null ? publisher : reactor.justOrEmpty(null);
      }
      if (call.hasEnded()) {
        // The subscriber cancelled while the body ran, so the lock is gone and the work must not
        // start.
        return reactor.justOrEmpty(null);
      }
      Objects.requireNonNull(publisher, () -> target + " returned null");
      return underLocks(publisher, call.owner(), call.lockedBody(), reactor);
    } catch (Throwable failure) {
      return reactor.error(failure);
    }
  }

  @Override
  public CompletableFuture<?> workEnded(boolean failed) {
    return call.workEnded(failed);
  }

  @Override
  public void throwIfLost() {
    call.throwIfLost();
  }
}
