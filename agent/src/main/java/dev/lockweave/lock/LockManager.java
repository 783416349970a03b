package dev.lockweave.lock;

import dev.lockweave.metrics.LockMetrics;
import dev.lockweave.store.Claim;
import dev.lockweave.store.HolderInfo;
import dev.lockweave.store.LockStore;
import dev.lockweave.store.NodeIdentity;
import dev.lockweave.store.StoreReply;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;

/** The locks that this node holds or waits for in one store. */
public final class LockManager {
  /** Past this many claims in flight, observing skips calls rather than queue without bound. */
  private static final int MOST_OBSERVED = 20_000;

  private static final Duration WAIT_SWEEP = Duration.ofMillis(250);

  final LockStore store;
  final LeaseRenewer keeper;
  final CompletableFuture<?> ready;
  final Set<Attempt> attempts = ConcurrentHashMap.newKeySet();
  private final CompletableFuture<NodeIdentity> node;
  private final ConcurrentMap<String, LocalWaitQueue> lines = new ConcurrentHashMap<>();

  public LockManager(LockStore store, LeaseRenewer keeper, CompletableFuture<NodeIdentity> node) {
    this.store = store;
    this.keeper = keeper;
    this.node = node;
    this.ready = CompletableFuture.allOf(node, store.warmedUp());
    store.onDoubt(keeper::renewAll);
    keeper.every(WAIT_SWEEP, () -> attempts.forEach(Attempt::warnIfSlow));
  }

  /**
   * Re-enters the keys that the caller has. The attempt must then be awaited or started.
   *
   * @param keys distinct and sorted
   * @throws Refusal if an enclosing call rules this one out
   */
  public Attempt attempt(
      LockSpec demand,
      List<String> keys,
      LockOwner caller,
      InterceptionPoint passage,
      long waitNanos) {
    StackSpaceCheck.require();
    return new Attempt(this, demand, keys, caller, passage, waitNanos);
  }

  /**
   * Claims a stand-in for the key without waiting for the answer, and counts an overlap if it was
   * taken. The store keeps the order of requests, so calls that follow each other never count.
   */
  public @Nullable HeldLock observe(
      LockSpec demand, String key, LockOwner caller, InterceptionPoint passage) {
    StackSpaceCheck.require();
    String standIn = "lockweave-observe:" + key;
    Grant enclosing = caller.find(standIn);
    HeldLock nested =
        enclosing == null ? null : enclosing.reenter(demand.terms.type, caller, passage);
    if (nested != null) {
      return nested;
    }
    demand.tally.count(LockMetrics.Outcome.OBSERVED);
    if (!ready.isDone() || keeper.size() > MOST_OBSERVED) {
      return null;
    }
    Claim claim = claim(demand, caller, standIn, false);
    long askedAt = System.nanoTime();
    store
        .acquire(claim)
        .thenAccept(
            reply -> {
              if (reply.status == StoreReply.Status.BUSY) {
                demand.tally.countOverlap(
                    key,
                    () ->
                        "Rule '"
                            + demand.name
                            + "' would have held back a call on "
                            + key
                            + (reply.holder.isEmpty()
                                ? ""
                                : ", taken by " + HolderInfo.describe(reply.holder))
                            + ".");
              }
            });
    return grant(demand, caller, new LocalWaitQueue(this, standIn), claim, askedAt)
        .enter(caller, passage);
  }

  /** Whether no call holds or waits for a lock. */
  public boolean isIdle() {
    return attempts.isEmpty() && keeper.size() == 0;
  }

  /** Whether the agent has stopped, so that no lock is to be had any more. */
  public boolean isClosed() {
    return keeper.isClosed();
  }

  Acquisition bid(LockSpec demand, LockOwner caller, String key, boolean overdue) {
    while (true) {
      boolean queues = demand.seats() < Integer.MAX_VALUE;
      LocalWaitQueue line =
          queues
              ? lines.computeIfAbsent(key, absent -> new LocalWaitQueue(this, key))
              : new LocalWaitQueue(this, key);
      Acquisition bid = new Acquisition(demand, caller, key, line, overdue);
      if (line.join(bid)) {
        return bid;
      }
    }
  }

  void forget(String key, LocalWaitQueue line) {
    lines.remove(key, line);
  }

  Claim claim(LockSpec demand, LockOwner caller, String key, boolean waits) {
    return new Claim(demand.terms, key, holderText(demand, caller), waits);
  }

  Grant grant(LockSpec demand, LockOwner caller, LocalWaitQueue line, Claim claim, long askedAt) {
    Lease tenure = new Lease(store, keeper, claim, askedAt);
    Grant grant = new Grant(demand, caller, line, tenure, claim.owner);
    tenure.serve(grant);
    keeper.keep(tenure);
    return grant;
  }

  String holderText(LockSpec demand, LockOwner caller) {
    return HolderInfo.text(node.join(), demand.name, caller.thread.getName());
  }
}
