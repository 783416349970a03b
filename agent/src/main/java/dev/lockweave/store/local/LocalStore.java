package dev.lockweave.store.local;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.lockweave.store.Claim;
import dev.lockweave.store.LockStore;
import dev.lockweave.store.StoreAdmin;
import dev.lockweave.store.StoreReply;
import java.util.concurrent.CompletableFuture;

/** A store in this JVM's memory, for trials, tests and {@code on-outage: local}. */
public final class LocalStore implements LockStore {
  private final Slots slots = new Slots();
  private volatile Runnable renewAll = () -> {};
  private final StoreAdmin registry = new LocalAdmin(slots, () -> renewAll.run());

  @Override
  public CompletableFuture<StoreReply> acquire(Claim claim) {
    return completedFuture(slots.with(claim.key, slot -> slot.acquire(claim)));
  }

  @Override
  public CompletableFuture<StoreReply> renew(Claim claim, String holder) {
    return completedFuture(slots.with(claim.key, slot -> slot.renew(claim, holder)));
  }

  @Override
  public CompletableFuture<StoreReply> release(Claim claim, boolean keepWindow) {
    StoreReply reply = slots.with(claim.key, slot -> slot.release(claim, keepWindow));
    slots.wake(claim.key);
    return completedFuture(reply);
  }

  @Override
  public Watch watch(Claim claim, Runnable wake) {
    Slot.Watcher watcher = new Slot.Watcher(claim.owner, wake);
    slots.with(claim.key, slot -> slot.watchers.add(watcher));
    wake.run();
    return () -> slots.with(claim.key, slot -> slot.watchers.remove(watcher));
  }

  @Override
  public void onDoubt(Runnable renewAll) {
    this.renewAll = renewAll;
  }

  @Override
  public CompletableFuture<Void> warmedUp() {
    return completedFuture(null);
  }

  @Override
  public StoreAdmin registry() {
    return registry;
  }

  @Override
  public void close() {
    slots.close();
  }

  int keysInMemory() {
    return slots.keys().size();
  }
}
