package dev.lockweave.invocation;

import dev.lockweave.lock.LockRefusedException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Says that a lock was busy. The application never sees it: the call catches it, releases its other
 * locks, and then applies the rule's {@code on-busy}.
 */
final class BusyException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final transient BusyPolicy policy;
  private final LockRefusedException refusal;
  private final Duration waited;

  BusyException(BusyPolicy policy, LockRefusedException refusal, Duration waited) {
    super(null, null, false, false);
    this.policy = policy;
    this.refusal = refusal;
    this.waited = waited;
  }

  /** Throws, or returns the value that the method gives in place of running. */
  @Nullable Object applyPolicy(Invocation invocation) throws Throwable {
    return policy.apply(invocation, refusal, waited);
  }
}
