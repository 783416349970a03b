package dev.lockweave.invocation;

import dev.lockweave.lock.LockManager;
import dev.lockweave.lock.LockWait;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** How one rule gets its locks. Nearly all rules just ask the {@link LockManager}. */
interface Locker {
  /** Starts as {@link LockManager#acquire} does, and fails in the same ways. */
  CompletableFuture<?> acquire(List<String> keys, LockWait wait);
}
