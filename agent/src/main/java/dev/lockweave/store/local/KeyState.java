package dev.lockweave.store.local;

import dev.lockweave.store.Claim;
import dev.lockweave.store.LockStore;
import dev.lockweave.store.LockType;
import dev.lockweave.store.StoreReply;
import dev.lockweave.store.StoredLock;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The state of one key: who holds it, who queues for it and who watches it. */
final class KeyState {
  final Set<ReleaseWatcher> watchers = new LinkedHashSet<>();

  private final Map<String, GrantedClaim> grants = new LinkedHashMap<>();

  /** Fair waiters in order of arrival, each with the time at which it counts as dead. */
  private final Map<String, Long> queue = new LinkedHashMap<>();

  /** Owners whose lock an operator released, each with the time at which it would have ended. */
  private final Map<String, Long> evicted = new HashMap<>();

  private long now;

  void removeExpired(long millis) {
    now = millis;
    grants.values().removeIf(grant -> grant.end() <= now);
    queue.values().removeIf(end -> end <= now);
    evicted.values().removeIf(end -> end <= now);
  }

  boolean isUnused() {
    return grants.isEmpty() && queue.isEmpty() && watchers.isEmpty() && evicted.isEmpty();
  }

  StoreReply acquire(Claim claim) {
    GrantedClaim own = grants.get(claim.holderText);
    if (own != null && own.running) {
      own.leaseEnd = now + claim.terms.leaseMillis;
      return StoreReply.DONE;
    }
    boolean fair = claim.terms.type == LockType.FAIR;
    GrantedClaim conflict = conflictWith(claim);
    if (conflict == null && (!fair || isNext(claim.holderText))) {
      queue.remove(claim.holderText);
      grants.put(claim.holderText, new GrantedClaim(claim, now));
      return StoreReply.DONE;
    }
    if (fair && claim.waits) {
      queue.put(claim.holderText, now + LockStore.FAIR_WAITER_TTL_MILLIS);
    }
    return conflict == null
        ? StoreReply.busy(-1, "")
        : StoreReply.busy(conflict.end() - now, conflict.holderText);
  }

  StoreReply renew(Claim claim, String holder) {
    GrantedClaim own = grants.get(claim.holderText);
    if (own == null || !own.running) {
      return lossReply(claim);
    }
    own.holderText = holder;
    if (claim.terms.renewed) {
      own.leaseEnd = now + claim.terms.leaseMillis;
    }
    return StoreReply.DONE;
  }

  StoreReply release(Claim claim, boolean keepWindow) {
    boolean queued = queue.remove(claim.holderText) != null;
    GrantedClaim own = grants.get(claim.holderText);
    if (own == null) {
      return queued ? StoreReply.DONE : lossReply(claim);
    }
    own.running = false;
    own.leaseEnd = now;
    if (!keepWindow || own.end() <= now) {
      grants.remove(claim.holderText);
    }
    return StoreReply.DONE;
  }

  boolean evict(String holder) {
    for (GrantedClaim grant : grants.values()) {
      if (grant.holderText.equals(holder)) {
        evicted.put(grant.claim.holderText, grant.end());
        grants.remove(grant.claim.holderText);
        return true;
      }
    }
    return false;
  }

  List<StoredLock> holders() {
    return grants.values().stream()
        .map(
            grant ->
                new StoredLock(grant.claim.key, grant.holderText, grant.end() - now, grant.running))
        .collect(Collectors.toList());
  }

  List<Runnable> watchersToWake() {
    return watchers.stream()
        .filter(watcher -> !queue.containsKey(watcher.owner) || isNext(watcher.owner))
        .map(watcher -> watcher.wake)
        .collect(Collectors.toList());
  }

  private StoreReply lossReply(Claim claim) {
    return evicted.containsKey(claim.holderText) ? StoreReply.EVICTED : StoreReply.LOST;
  }

  private boolean isNext(String owner) {
    return queue.isEmpty() || queue.keySet().iterator().next().equals(owner);
  }

  private @Nullable GrantedClaim conflictWith(Claim claim) {
    LockType type = claim.terms.type;
    boolean shares =
        type == LockType.READ
            || (type == LockType.SEMAPHORE && grants.size() < claim.terms.permits);
    return grants.values().stream()
        .filter(grant -> !(shares && grant.claim.terms.type == type))
        .min(Comparator.comparingLong(GrantedClaim::end))
        .orElse(null);
  }

  /** A waiter that is to be woken when the key is released. */
  static final class ReleaseWatcher {
    final String owner;
    final Runnable wake;

    ReleaseWatcher(String owner, Runnable wake) {
      this.owner = owner;
      this.wake = wake;
    }
  }

  private static final class GrantedClaim {
    final Claim claim;
    final long windowEnd;
    long leaseEnd;
    String holderText;
    boolean running = true;

    GrantedClaim(Claim claim, long now) {
      this.claim = claim;
      windowEnd = now + claim.terms.windowMillis;
      leaseEnd = now + claim.terms.leaseMillis;
      holderText = claim.holderText;
    }

    long end() {
      return Math.max(leaseEnd, windowEnd);
    }
  }
}
