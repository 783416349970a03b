package dev.lockweave.lock;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Acquires several keys for one call, as a rule with {@code each} does. It waits for a key only
 * while it holds none that sorts later, so that two such calls never wait for each other.
 */
final class MultiKeyAcquisition {
  /** Starts to acquire one key. */
  interface KeyLocker {
    CompletableFuture<HeldLock> acquire(String key, boolean waitsIfBusy);
  }

  private final List<String> sortedKeys;
  private final LockWait wait;
  private final KeyLocker keyLocker;
  private final CompletableFuture<Boolean> result = new CompletableFuture<>();

  // One step runs at a time.
  private int acquiredCount;
  private boolean triedAllAtOnce;

  MultiKeyAcquisition(List<String> sortedKeys, LockWait wait, KeyLocker keyLocker) {
    this.sortedKeys = sortedKeys;
    this.wait = wait;
    this.keyLocker = keyLocker;
  }

  /** A loop, so that thousands of keys that are granted at once do not overflow the stack. */
  CompletableFuture<?> acquireAll() {
    while (acquiredCount < sortedKeys.size()) {
      CompletableFuture<?> step = nextStep();
      if (!step.isDone() || step.isCompletedExceptionally()) {
        step.thenRun(this::acquireAll)
            .exceptionally(
                failure -> {
                  result.completeExceptionally(failure);
                  return null;
                });
        return result;
      }
    }
    result.complete(true);
    return result;
  }

  private CompletableFuture<?> nextStep() {
    // The first key is acquired alone, or two calls with equal keys could each win a part of them.
    if (acquiredCount == 1 && sortedKeys.size() > 2 && !triedAllAtOnce) {
      triedAllAtOnce = true;
      return tryRemainingKeys();
    }
    return keyLocker.acquire(sortedKeys.get(acquiredCount), true).thenRun(() -> acquiredCount++);
  }

  /** Asks for all other keys in one round trip, and keeps those before the first busy one. */
  private CompletableFuture<?> tryRemainingKeys() {
    List<CompletableFuture<HeldLock>> attempts = new ArrayList<>();
    for (String key : sortedKeys.subList(1, sortedKeys.size())) {
      attempts.add(keyLocker.acquire(key, false));
    }
    return FutureWaits.allOf(attempts)
        .handle(
            (all, anyFailure) -> {
              Set<HeldLock> outOfOrder = new HashSet<>();
              boolean inOrder = true;
              for (CompletableFuture<HeldLock> attempt : attempts) {
                if (attempt.isCompletedExceptionally()) {
                  inOrder = false;
                } else if (inOrder) {
                  acquiredCount++;
                } else {
                  outOfOrder.add(attempt.join());
                }
              }
              wait.giveBack(outOfOrder::contains);
              return inOrder;
            });
  }
}
