package dev.lockweave.lock;

import dev.lockweave.host.Log;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds calls of this JVM that wait for each other's locks. */
final class DeadlockDetector {
  /** Each time-out looks at every waiter, and may do so on the thread that renews leases. */
  private static final int MOST_WAITERS = 2000;

  private DeadlockDetector() {}

  /**
   * Tells every attempt in a cycle through {@code first} about it. The others may time out a moment
   * later, when the cycle is no longer there to be seen.
   */
  static void lookFor(Attempt first, Collection<Attempt> attempts) {
    Acquisition bid = first.pending;
    // A call that holds nothing is in no cycle, which spares a crowd that times out together.
    if (bid == null || !first.hasAnyKey() || attempts.size() > MOST_WAITERS) {
      return;
    }
    List<Attempt> cycle = cycle(first, attempts);
    if (!cycle.isEmpty()) {
      String text = describe(cycle);
      cycle.forEach(attempt -> attempt.deadlock = text);
      bid.demand.tally.deadlocks.log(Log::warn, () -> "Rule '" + bid.demand.name + "': " + text);
    }
  }

  /** The shortest chain in which each waits for the next, and the last for {@code first}. */
  private static List<Attempt> cycle(Attempt first, Collection<Attempt> attempts) {
    Map<Attempt, Attempt> awaitedBy = new HashMap<>();
    Set<String> followed = new HashSet<>();
    Deque<Attempt> reached = new ArrayDeque<>(Collections.singleton(first));
    while (!reached.isEmpty()) {
      Attempt waiter = reached.remove();
      String key = waiter.awaitedKey();
      if (!waiter.equals(first) && first.has(key)) {
        List<Attempt> cycle = new ArrayList<>();
        for (Attempt link = waiter; link != null; link = awaitedBy.get(link)) {
          cycle.add(0, link);
        }
        return cycle;
      }
      if (!followed.add(key)) {
        continue;
      }
      for (Attempt holder : attempts) {
        if (!holder.equals(first) && !awaitedBy.containsKey(holder) && holder.has(key)) {
          awaitedBy.put(holder, waiter);
          reached.add(holder);
        }
      }
    }
    return new ArrayList<>(0);
  }

  private static String describe(List<Attempt> cycle) {
    List<String> links = new ArrayList<>();
    String held = cycle.get(cycle.size() - 1).awaitedKey();
    for (Attempt attempt : cycle) {
      String awaited = attempt.awaitedKey();
      String thread = attempt.caller.thread.getName();
      links.add("thread '" + thread + "' holds " + held + " and waits for " + awaited);
      held = awaited;
    }
    return "Deadlock cycle: "
        + String.join("; ", links)
        + ". Take these locks in one order, or together with 'each'.";
  }
}
