package dev.lockweave.store;

import java.util.concurrent.CompletableFuture;

/** A store in another process, whose requests pass through a {@link RequestDispatcher}. */
public abstract class RemoteStore implements LockStore {
  protected final RequestDispatcher dispatcher;

  private final StoreHealth health = new StoreHealth();
  private volatile Runnable renewAll = () -> {};

  protected RemoteStore(RequestDispatcher dispatcher) {
    this.dispatcher = dispatcher;
  }

  @Override
  public final CompletableFuture<StoreReply> acquire(Claim claim) {
    return dispatcher.acquire(claim);
  }

  @Override
  public final CompletableFuture<StoreReply> renew(Claim claim, String shownHolder) {
    return dispatcher.renew(claim, shownHolder);
  }

  @Override
  public final CompletableFuture<StoreReply> release(Claim claim, boolean keepWindow) {
    return dispatcher.release(claim, keepWindow);
  }

  @Override
  public final void onPossibleLoss(Runnable renewAll) {
    this.renewAll = renewAll;
  }

  @Override
  public final StoreHealth health() {
    return health;
  }

  /** Makes this node's holders check their locks now, because some may have been lost. */
  protected final void renewAll() {
    renewAll.run();
  }
}
