package dev.lockweave.hold;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.lockweave.store.Claim;
import dev.lockweave.store.Registry;
import dev.lockweave.store.Reply;
import dev.lockweave.store.Store;
import dev.lockweave.store.StoreException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** A real in-memory store that counts requests, and whose replies a test can hold back or fail. */
final class TappedStore implements Store {
  final AtomicInteger acquires = new AtomicInteger();
  final AtomicInteger renewals = new AtomicInteger();
  final CompletableFuture<Void> warmUp = new CompletableFuture<>();
  volatile CompletableFuture<Void> gate = CompletableFuture.completedFuture(null);
  volatile boolean down;
  volatile boolean deaf;
  volatile Runnable doubt;
  private final Store real;

  TappedStore(Store real) {
    this.real = real;
  }

  @Override
  public CompletableFuture<Reply> acquire(Claim claim) {
    acquires.incrementAndGet();
    return send(() -> real.acquire(claim));
  }

  @Override
  public CompletableFuture<Reply> renew(Claim claim, String holder) {
    renewals.incrementAndGet();
    return send(() -> real.renew(claim, holder));
  }

  @Override
  public CompletableFuture<Reply> release(Claim claim, boolean keepWindow) {
    return send(() -> real.release(claim, keepWindow));
  }

  private CompletableFuture<Reply> send(Supplier<CompletableFuture<Reply>> request) {
    if (down) {
      return failedFuture(new StoreException("down"));
    }
    CompletableFuture<Reply> reply = request.get();
    return gate.thenCompose(open -> reply);
  }

  @Override
  public Watch watch(Claim claim, Runnable wake) {
    return deaf ? () -> {} : real.watch(claim, wake);
  }

  @Override
  public void onDoubt(Runnable renewAll) {
    doubt = renewAll;
  }

  @Override
  public CompletableFuture<Void> warmedUp() {
    return warmUp;
  }

  @Override
  public Registry registry() {
    return real.registry();
  }

  @Override
  public void close() {}
}
