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
  private static final int MAX_WAITERS = 2000;

  private DeadlockDetector() {}

  /**
   * If {@code timedOut} waits in a cycle, tells every call in it. The others may time out a moment
   * later, when the cycle is no longer there to be found.
   */
  static void check(Acquisition timedOut, Collection<Acquisition> waiters) {
    // A call that holds nothing is in no cycle. That saves the search when many time out together.
    if (!timedOut.owner().holdsAny() || waiters.size() > MAX_WAITERS) {
      return;
    }
    List<Acquisition> cycle = findCycle(timedOut, waiters);
    if (!cycle.isEmpty()) {
      String text = describe(cycle);
      cycle.forEach(waiter -> waiter.setDeadlock(text));
      LockSpec spec = timedOut.spec;
      spec.metrics.deadlockLog.log(Log::warn, () -> "Rule '" + spec.name + "': " + text);
    }
  }

  /** The shortest chain in which each call waits for the next, and the last for {@code first}. */
  private static List<Acquisition> findCycle(Acquisition first, Collection<Acquisition> waiters) {
    Map<Acquisition, Acquisition> awaitedBy = new HashMap<>();
    Set<String> visitedKeys = new HashSet<>();
    Deque<Acquisition> toVisit = new ArrayDeque<>(Collections.singleton(first));
    while (!toVisit.isEmpty()) {
      Acquisition waiter = toVisit.remove();
      if (!waiter.equals(first) && first.owner().holds(waiter.key)) {
        List<Acquisition> cycle = new ArrayList<>();
        for (Acquisition link = waiter; link != null; link = awaitedBy.get(link)) {
          cycle.add(0, link);
        }
        return cycle;
      }
      if (!visitedKeys.add(waiter.key)) {
        continue;
      }
      for (Acquisition holder : waiters) {
        if (!holder.equals(first)
            && !awaitedBy.containsKey(holder)
            && holder.owner().holds(waiter.key)) {
          awaitedBy.put(holder, waiter);
          toVisit.add(holder);
        }
      }
    }
    return new ArrayList<>(0);
  }

  private static String describe(List<Acquisition> cycle) {
    List<String> links = new ArrayList<>();
    String heldKey = cycle.get(cycle.size() - 1).key;
    for (Acquisition waiter : cycle) {
      links.add(
          "thread '"
              + waiter.thread().getName()
              + "' holds "
              + heldKey
              + " and waits for "
              + waiter.key);
      heldKey = waiter.key;
    }
    return "Deadlock cycle: "
        + String.join("; ", links)
        + ". Take these locks in one order, or together with 'each'.";
  }
}
