package dev.lockweave.invocation;

import dev.lockweave.lock.FutureWaits;
import dev.lockweave.lock.LockManager;
import dev.lockweave.lock.LockOwner;
import dev.lockweave.lock.LockSpec;
import dev.lockweave.lock.LockWait;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/**
 * For {@code on-outage: local}: acquires a second lock that exists only in this JVM. It does so
 * even while the store is up, so that calls which began before an outage exclude those that begin
 * in it.
 */
final class LocalFallbackLocker implements Locker {
  private static final String LOCAL_KEY_SUFFIX = " (in this JVM)";

  private final Locker store;
  private final LockManager localLocks;
  private final LockSpec localSpec;

  LocalFallbackLocker(Locker store, LockManager localLocks, LockSpec localSpec) {
    this.store = store;
    this.localLocks = localLocks;
    this.localSpec = localSpec;
  }

  @Override
  public CompletableFuture<?> acquire(List<String> keys, LockWait wait) {
    List<String> localKeys =
        keys.stream().map(key -> key + LOCAL_KEY_SUFFIX).collect(Collectors.toList());
    LockOwner owner = wait.owner();
    // A call nested in one that began in an outage goes on without the store too. Otherwise it
    // could wait there for a call that is itself waiting for the local lock.
    boolean nestedInOutage =
        keys.stream().allMatch(key -> owner.holds(key + LOCAL_KEY_SUFFIX) && !owner.holds(key));
    CompletableFuture<?> inStore = nestedInOutage ? FutureWaits.DONE : store.acquire(keys, wait);
    return inStore.thenCompose(done -> localLocks.acquire(localSpec, localKeys, wait));
  }
}
