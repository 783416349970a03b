package dev.lockweave.store.local;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.lockweave.store.Claim;
import dev.lockweave.store.LockStore;
import dev.lockweave.store.StoreAdmin;
import dev.lockweave.store.StoreReply;
import java.util.concurrent.CompletableFuture;

/** A store in this JVM's memory, for trials, tests and {@code on-outage: local}. */
public final class LocalStore implements LockStore {
  private final KeyStates states = new KeyStates();
  private volatile Runnable renewAll = () -> {};
  private final StoreAdmin registry = new LocalAdmin(states, () -> renewAll.run());

  @Override
  public CompletableFuture<StoreReply> acquire(Claim claim) {
    return completedFuture(states.with(claim.key, state -> state.acquire(claim)));
  }

  @Override
  public CompletableFuture<StoreReply> renew(Claim claim, String holder) {
    return completedFuture(states.with(claim.key, state -> state.renew(claim, holder)));
  }

  @Override
  public CompletableFuture<StoreReply> release(Claim claim, boolean keepWindow) {
    StoreReply reply = states.with(claim.key, state -> state.release(claim, keepWindow));
    states.wake(claim.key);
    return completedFuture(reply);
  }

  @Override
  public Watch watch(Claim claim, Runnable wake) {
    KeyState.ReleaseWatcher watcher = new KeyState.ReleaseWatcher(claim.holderText, wake);
    states.with(claim.key, state -> state.watchers.add(watcher));
    wake.run();
    return () -> states.with(claim.key, state -> state.watchers.remove(watcher));
  }

  @Override
  public void onPossibleLoss(Runnable renewAll) {
    this.renewAll = renewAll;
  }

  @Override
  public CompletableFuture<Void> warmedUp() {
    return completedFuture(null);
  }

  @Override
  public StoreAdmin admin() {
    return registry;
  }

  @Override
  public void close() {
    states.close();
  }

  int keysInMemory() {
    return states.keys().size();
  }
}
