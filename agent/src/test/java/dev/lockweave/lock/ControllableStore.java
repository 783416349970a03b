package dev.lockweave.lock;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.lockweave.store.Claim;
import dev.lockweave.store.LockStore;
import dev.lockweave.store.StoreAdmin;
import dev.lockweave.store.StoreException;
import dev.lockweave.store.StoreReply;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** A real in-memory store that counts requests, and whose replies a test can hold back or fail. */
public final class ControllableStore implements LockStore {
  public final AtomicInteger acquires = new AtomicInteger();
  public final AtomicInteger renewals = new AtomicInteger();
  public final CompletableFuture<Void> warmUp = new CompletableFuture<>();
  public volatile CompletableFuture<Void> repliesAllowed = CompletableFuture.completedFuture(null);
  public volatile CompletableFuture<Void> releaseRepliesAllowed =
      CompletableFuture.completedFuture(null);
  public volatile boolean down;
  public volatile boolean missesWakeUps;
  public volatile Runnable renewAll;
  private final LockStore real;

  public ControllableStore(LockStore real) {
    this.real = real;
  }

  @Override
  public CompletableFuture<StoreReply> acquire(Claim claim) {
    acquires.incrementAndGet();
    return send(() -> real.acquire(claim));
  }

  @Override
  public CompletableFuture<StoreReply> renew(Claim claim, String holder) {
    renewals.incrementAndGet();
    return send(() -> real.renew(claim, holder));
  }

  @Override
  public CompletableFuture<StoreReply> release(Claim claim, boolean keepWindow) {
    return send(() -> real.release(claim, keepWindow))
        .thenCombine(releaseRepliesAllowed, (reply, open) -> reply);
  }

  private CompletableFuture<StoreReply> send(Supplier<CompletableFuture<StoreReply>> request) {
    if (down) {
      return failedFuture(new StoreException("down"));
    }
    CompletableFuture<StoreReply> reply = request.get();
    return repliesAllowed.thenCompose(open -> reply);
  }

  @Override
  public Watch watch(Claim claim, Runnable wake) {
    return missesWakeUps ? () -> {} : real.watch(claim, wake);
  }

  @Override
  public void onPossibleLoss(Runnable renewAll) {
    this.renewAll = renewAll;
  }

  @Override
  public CompletableFuture<Void> warmedUp() {
    return warmUp;
  }

  @Override
  public StoreAdmin admin() {
    return real.admin();
  }

  @Override
  public void close() {}
}
