package dev.lockweave.store.redis;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Finds out, by trying it, whether a server can do something. Until that is known, it cannot. */
final class FeatureTrial {
  /** Some proxies answer a command that they lack by closing the connection. */
  private static final int MAX_UNANSWERED = 3;

  private boolean decided;
  private boolean supported;
  private int unanswered;

  boolean isSupported() {
    return supported;
  }

  boolean isRefused() {
    return decided && !supported;
  }

  void decide(boolean supported) {
    decided = true;
    this.supported = supported;
  }

  void reset() {
    decided = false;
    supported = false;
    unanswered = 0;
  }

  /** Runs the trial unless the answer is known. The future never fails. */
  CompletableFuture<Boolean> run(Supplier<CompletableFuture<Boolean>> trial) {
    if (decided) {
      return completedFuture(supported);
    }
    return trial
        .get()
        .handle(
            (passed, failure) -> {
              if (failure == null) {
                decide(passed);
              } else if (RedisErrors.isUnanswered(failure)
                  ? ++unanswered >= MAX_UNANSWERED
                  : !RedisErrors.isTemporary(failure)) {
                decide(false);
              }
              return supported;
            });
  }
}
