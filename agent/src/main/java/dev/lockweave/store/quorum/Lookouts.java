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
 * Wakes a waiter only for a release on a server that refused it. On any other, the release is that
 * of a failed attempt, and waiters would wake each other for as long as the lock is held.
 */
final class Lookouts {
  private final List<Member> members;
  private final Map<String, List<Lookout>> byKey = new ConcurrentHashMap<>();

  Lookouts(List<Member> members) {
    this.members = members;
  }

  Watch watch(Claim claim, Runnable wake) {
    Lookout lookout = new Lookout(wake, new HashSet<>(members));
    byKey.merge(claim.key, Collections.singletonList(lookout), Lookouts::both);
    List<Watch> watches =
        members.stream()
            .map(member -> member.store.watch(claim, () -> lookout.released(member)))
            .collect(toList());
    return () -> {
      watches.forEach(Watch::cancel);
      byKey.computeIfPresent(
          claim.key,
          (key, all) -> {
            List<Lookout> rest = all.stream().filter(other -> other != lookout).collect(toList());
            return rest.isEmpty() ? null : rest;
          });
    };
  }

  void asking(String key) {
    byKey.getOrDefault(key, Collections.emptyList()).forEach(Lookout::asking);
  }

  void refused(String key, Set<Member> obstacles) {
    byKey.getOrDefault(key, Collections.emptyList()).forEach(each -> each.refused(obstacles));
  }

  private static List<Lookout> both(List<Lookout> one, List<Lookout> other) {
    List<Lookout> all = new ArrayList<>(one);
    all.addAll(other);
    return all;
  }

  private static final class Lookout {
    private final Runnable wake;

    /** A release can be heard of before the refusal that came first. */
    private final Set<Member> ignored = new HashSet<>();

    private Set<Member> obstacles;

    Lookout(Runnable wake, Set<Member> obstacles) {
      this.wake = wake;
      this.obstacles = obstacles;
    }

    synchronized void asking() {
      ignored.clear();
    }

    void released(Member member) {
      synchronized (this) {
        if (!obstacles.contains(member)) {
          ignored.add(member);
          return;
        }
      }
      wake.run();
    }

    void refused(Set<Member> by) {
      synchronized (this) {
        obstacles = by;
        if (Collections.disjoint(ignored, by)) {
          return;
        }
      }
      wake.run();
    }
  }
}
