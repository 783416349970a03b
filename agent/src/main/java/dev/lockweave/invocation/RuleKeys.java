package dev.lockweave.invocation;

import dev.lockweave.lock.LockSpec;
import dev.lockweave.lock.LockWait;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A rule that applies to a call, with the keys that it has computed from the call's arguments. */
final class RuleKeys {
  private final BoundRule rule;
  private final List<String> keys;

  RuleKeys(BoundRule rule, List<String> keys) {
    this.rule = rule;
    this.keys = keys;
  }

  LockSpec spec() {
    return rule.spec();
  }

  CompletableFuture<?> startAcquiring(LockWait wait) {
    return rule.startAcquiring(keys, wait);
  }

  /** Turns a refusal or an outage into what the call throws. */
  RuntimeException reportFailure(RuntimeException failure, LockWait wait) {
    return rule.reportFailure(failure, keys.get(0), wait.elapsed());
  }
}
