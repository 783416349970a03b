package dev.lockweave.store.quorum;

import static java.util.stream.Collectors.toList;

import dev.lockweave.store.Claim;
import dev.lockweave.store.LockStore.Watch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Wakes a waiter only for a release on a server that refused it. A release on any other server
 * undoes a failed attempt, and if that woke waiters they would wake each other for as long as the
 * lock is held.
 */
final class QuorumWatches {
  private final List<QuorumServer> members;
  private final Map<String, List<KeyWatch>> byKey = new ConcurrentHashMap<>();

  QuorumWatches(List<QuorumServer> members) {
    this.members = members;
  }

  Watch watch(Claim claim, Runnable wake) {
    KeyWatch keyWatch = new KeyWatch(wake, new HashSet<>(members));
    byKey.merge(claim.key, Collections.singletonList(keyWatch), QuorumWatches::both);
    List<Watch> watches =
        members.stream()
            .map(member -> member.store.watch(claim, () -> keyWatch.released(member)))
            .collect(toList());
    return () -> {
      watches.forEach(Watch::cancel);
      byKey.computeIfPresent(
          claim.key,
          (key, all) -> {
            List<KeyWatch> rest = all.stream().filter(other -> other != keyWatch).collect(toList());
            return rest.isEmpty() ? null : rest;
          });
    };
  }

  void asking(String key) {
    byKey.getOrDefault(key, Collections.emptyList()).forEach(KeyWatch::asking);
  }

  void refused(String key, Set<QuorumServer> refusingServers) {
    byKey.getOrDefault(key, Collections.emptyList()).forEach(each -> each.refused(refusingServers));
  }

  private static List<KeyWatch> both(List<KeyWatch> one, List<KeyWatch> other) {
    List<KeyWatch> all = new ArrayList<>(one);
    all.addAll(other);
    return all;
  }

  private static final class KeyWatch {
    private final Runnable wake;

    /** Releases that did not wake the waiter. One can arrive before the refusal that it ends. */
    private final Set<QuorumServer> ignored = new HashSet<>();

    private Set<QuorumServer> refusingServers;

    KeyWatch(Runnable wake, Set<QuorumServer> refusingServers) {
      this.wake = wake;
      this.refusingServers = refusingServers;
    }

    synchronized void asking() {
      ignored.clear();
    }

    void released(QuorumServer member) {
      synchronized (this) {
        if (!refusingServers.contains(member)) {
          ignored.add(member);
          return;
        }
      }
      wake.run();
    }

    void refused(Set<QuorumServer> by) {
      synchronized (this) {
        refusingServers = by;
        if (Collections.disjoint(ignored, by)) {
          return;
        }
      }
      wake.run();
    }
  }
}
