package dev.lockweave.invocation;

import dev.lockweave.async.ReactorPublishers;
import dev.lockweave.async.ThreadLocalValues;
import dev.lockweave.hook.InterceptedCall;
import dev.lockweave.lock.LockManager;
import dev.lockweave.transaction.OpenTransactions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A call of a method that returns a Mono or a Flux. Its body may do the work before it returns, so
 * the body is deferred too: it runs for each subscription, once that has acquired the locks.
 */
final class PublisherCall implements InterceptedCall {
  private final Invocation invocation;
  private final LockManager lockManager;
  private final List<RuleKeys> keys;

  PublisherCall(Invocation invocation, LockManager lockManager, List<RuleKeys> keys) {
    this.invocation = invocation;
    this.lockManager = lockManager;
    this.keys = keys;
  }

  /** Computes the keys now, while the caller's thread can still tell who the user is. */
  static @Nullable InterceptedCall enter(Invocation invocation, LockManager lockManager) {
    if (DeferredCall.isAlreadyLocked(invocation)) {
      return null;
    }

    try {
      List<RuleKeys> keys = invocation.computeKeys();
      return keys.isEmpty() ? null : new PublisherCall(invocation, lockManager, keys);
    } catch (RuntimeException noKey) {
      return new SkippedCall(ReactorPublishers.of(invocation.target().returnType()).error(noKey));
    }
  }

  /** An observed rule changes nothing, not even the time at which the body runs. */
  @Override
  public boolean skipsBody() {
    return !keys.stream().allMatch(ruleKeys -> ruleKeys.spec().observed);
  }

  @Override
  public @Nullable Object exit(@Nullable Object result, @Nullable Throwable thrown) {
    if (!skipsBody() && (thrown != null || result == null)) {
      return result;
    }
    DeferredCall.Body body = skipsBody() ? bodyWithCallersLocals() : () -> result;
    ReactorPublishers reactor = ReactorPublishers.of(invocation.target().returnType());
    return reactor.onSubscription(
        invocation.target().type, context -> subscribe(body, context, reactor));
  }

  /** The caller may have cleared its thread locals by the time that anyone subscribes. */
  private DeferredCall.Body bodyWithCallersLocals() {
    ThreadLocalValues locals = ThreadLocalValues.ofCurrentThread(invocation.target().type);
    return () -> {
      Runnable restore = locals.apply();
      try {
        return invocation.proceed();
      } finally {
        restore.run();
      }
    };
  }

  LockedSubscription subscribe(
      DeferredCall.Body body, Map<Object, Object> context, ReactorPublishers reactor) {
    List<TransactionLocks> transactions = new ArrayList<>(0);
    if (invocation.joinsOpenTransaction()) {
      transactions.addAll(TransactionLocks.of(OpenTransactions.ofSubscriber(context), lockManager));
      transactions.addAll(TransactionLocks.ofCurrentThread(lockManager));
    }
    LockedCall call =
        new LockedCall(
            invocation, lockManager, keys, LockedSubscription.ownerIn(context), transactions);
    // A publisher can be subscribed to after the agent has been detached.
    List<RuleKeys> inForce = lockManager.isClosed() ? Collections.emptyList() : keys;
    return new LockedSubscription(
        new DeferredCall(invocation, call, inForce, body), invocation.target(), reactor);
  }
}
