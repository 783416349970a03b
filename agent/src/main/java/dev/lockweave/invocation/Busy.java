package dev.lockweave.invocation;

import dev.lockweave.host.Log;
import dev.lockweave.lock.LockRefusedException;
import dev.lockweave.rules.Rule;
import dev.lockweave.store.HolderInfo;
import dev.lockweave.store.LockType;
import dev.lockweave.text.Printable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Carries a refusal to where the call's other locks are given back and it is answered. */
final class Busy extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final transient BoundRule guard;
  private final LockRefusedException refusal;
  private final Duration waited;

  Busy(BoundRule guard, LockRefusedException refusal, Duration waited) {
    super(null, null, false, false);
    this.guard = guard;
    this.refusal = refusal;
    this.waited = waited;
  }

  /**
   * Throws, or returns the value that stands in for the body's, as the rule's {@code on-busy} says.
   */
  @Nullable Object answer(@Nullable Object self, @Nullable Object[] args) throws Throwable {
    Rule rule = guard.rule;
    if (rule.type == LockType.ONCE
        && refusal.ttlMillis >= 0
        && refusal.ttlMillis < rule.window.toMillis() / 10) {
      guard.warnings.log(
          Log::warn,
          () ->
              "Rule '"
                  + rule.name
                  + "' turned a call away "
                  + refusal.ttlMillis
                  + "ms before the end of its window of "
                  + Printable.duration(rule.window)
                  + ". If that was the next period's run, shorten the window.");
    }
    return guard.busyAnswer.to(self, args, this::describe);
  }

  private String describe() {
    Rule rule = guard.rule;
    if (rule.message != null) {
      return rule.message;
    }
    return "Rule '"
        + rule.name
        + "': "
        + refusal.key
        + (rule.type.hasWindow() ? " was already taken" : " is held")
        + (refusal.holder.isEmpty() ? "" : " by " + HolderInfo.describe(refusal.holder))
        + "; waited "
        + Printable.duration(waited)
        + (Thread.currentThread().isInterrupted() ? ", until interrupted." : ".")
        + (refusal.deadlock.isEmpty() ? "" : " " + refusal.deadlock);
  }
}
