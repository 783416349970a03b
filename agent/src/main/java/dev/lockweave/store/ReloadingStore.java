package dev.lockweave.store;

import dev.lockweave.host.DaemonThreads;
import dev.lockweave.host.Log;
import java.lang.ref.SoftReference;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Opens a store again, from newly loaded classes, if the heap was full while it started and it has
 * not come up since. A client library initialises hundreds of classes as it connects, and a class
 * whose initialiser has run out of memory can never be used again.
 *
 * <p>A store that has once been up is never replaced, because it may know of claims that it must
 * put back or undo.
 */
public final class ReloadingStore implements LockStore {
  /** How often {@link #reloadIfStuck} is to be called. */
  public static final Duration CHECK_INTERVAL = Duration.ofSeconds(1);

  /** Most stores come through a full heap, so each gets the time to connect by itself. */
  static final int CHECKS_BEFORE_RELOAD = 3;

  private final Supplier<LockStore> openFromNewClasses;
  private final CompletableFuture<Void> warmedUp;
  private volatile LockStore current;

  // Guarded by this.
  /** The JVM clears every soft reference before it throws an {@link OutOfMemoryError}. */
  SoftReference<Object> heapWitness = new SoftReference<>(new Object());

  private int checksSinceHeapWasFull;
  private Runnable renewAll = () -> {};
  private boolean closed;

  public ReloadingStore(LockStore first, Supplier<LockStore> openFromNewClasses) {
    this.openFromNewClasses = openFromNewClasses;
    warmedUp = first.warmedUp();
    current = first;
  }

  /** It does not block. If it throws, the next call tries again. */
  public synchronized void reloadIfStuck() {
    if (!closed
        && hasNeverBeenUp()
        && heapWitness.get() == null
        && ++checksSinceHeapWasFull >= CHECKS_BEFORE_RELOAD) {
      reload();
    }
  }

  private boolean hasNeverBeenUp() {
    StoreHealth health = current.health();
    return !health.hasBeenMarkedUp() && !(health.isUp() && current.warmedUp().isDone());
  }

  private void reload() {
    LockStore stuck = current;
    SoftReference<Object> newWitness = new SoftReference<>(new Object());
    Thread closer = DaemonThreads.named("close").newThread(stuck::close);
    LockStore fresh = openFromNewClasses.get();
    fresh.onPossibleLoss(renewAll);
    fresh.health().continueFrom(stuck.health());
    current = fresh;
    heapWitness = newWitness;
    checksSinceHeapWasFull = 0;
    closer.start();
    fresh.warmedUp().thenRun(() -> warmedUp.complete(null));
    Log.warn("The heap was full while the agent connected to its store, so it starts afresh.");
  }

  @Override
  public CompletableFuture<StoreReply> acquire(Claim claim) {
    return current.acquire(claim);
  }

  @Override
  public CompletableFuture<StoreReply> renew(Claim claim, String shownHolder) {
    return current.renew(claim, shownHolder);
  }

  @Override
  public CompletableFuture<StoreReply> release(Claim claim, boolean keepWindow) {
    return current.release(claim, keepWindow);
  }

  @Override
  public Watch watch(Claim claim, Runnable wake) {
    return current.watch(claim, wake);
  }

  @Override
  public synchronized void onPossibleLoss(Runnable renewAll) {
    this.renewAll = renewAll;
    current.onPossibleLoss(renewAll);
  }

  @Override
  public CompletableFuture<Void> warmedUp() {
    return warmedUp;
  }

  @Override
  public StoreAdmin admin() {
    return current.admin();
  }

  @Override
  public StoreHealth health() {
    return current.health();
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    current.close();
  }
}
