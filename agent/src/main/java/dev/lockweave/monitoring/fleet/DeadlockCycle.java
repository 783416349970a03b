package dev.lockweave.monitoring.fleet;

import com.grack.nanojson.JsonObject;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Calls, on one node or on several, that wait for each other's locks. */
public final class DeadlockCycle {
  public static final String ADVICE = "Take these locks in one order, or together with 'each'.";

  /** Each waits for a key that the next holds, and the last for one that the first holds. */
  public final List<Waiter> waiters;

  /** Starts at the lowest key, so that one cycle is always described in the same words. */
  private DeadlockCycle(List<Waiter> cycle) {
    waiters = new ArrayList<>(cycle);
    Waiter first = Collections.min(cycle, Comparator.comparing(waiter -> waiter.key));
    Collections.rotate(waiters, -cycle.indexOf(first));
  }

  /** The cycles that the nodes' statuses show, without asking the store who holds the keys now. */
  public static List<DeadlockCycle> among(List<Waiter> waiters) {
    return among(waiters, waiter -> waiter.heldKeys);
  }

  static List<DeadlockCycle> among(
      List<Waiter> waiters, Function<Waiter, Collection<String>> heldKeys) {
    Map<Waiter, List<Waiter>> blockers = blockers(waiters, heldKeys);
    removeThoseThatCanProceed(blockers);
    List<DeadlockCycle> cycles = new ArrayList<>();
    Set<Waiter> visited = new HashSet<>();
    for (Waiter start : blockers.keySet()) {
      List<Waiter> path = new ArrayList<>();
      Waiter next = start;
      while (visited.add(next)) {
        path.add(next);
        next = Objects.requireNonNull(blockers.get(next)).get(0);
      }
      if (path.contains(next)) {
        cycles.add(new DeadlockCycle(path.subList(path.indexOf(next), path.size())));
      }
    }
    return cycles;
  }

  /** For each waiter, the other waiters that hold its key. */
  private static Map<Waiter, List<Waiter>> blockers(
      List<Waiter> waiters, Function<Waiter, Collection<String>> heldKeys) {
    Map<String, List<Waiter>> holdersByKey = new HashMap<>();
    for (Waiter waiter : waiters) {
      for (String key : heldKeys.apply(waiter)) {
        holdersByKey.computeIfAbsent(key, absent -> new ArrayList<>()).add(waiter);
      }
    }
    Map<Waiter, List<Waiter>> blockers = new LinkedHashMap<>();
    for (Waiter waiter : waiters) {
      // Nodes publish at different moments, and two waits that followed each other are no deadlock.
      blockers.put(
          waiter,
          holdersByKey.getOrDefault(waiter.key, Collections.emptyList()).stream()
              .filter(holder -> !holder.equals(waiter) && holder.overlaps(waiter))
              .collect(Collectors.toCollection(ArrayList::new)));
    }
    return blockers;
  }

  /** A call is stuck only if stuck calls hold its key; for a semaphore, all of its permits. */
  private static void removeThoseThatCanProceed(Map<Waiter, List<Waiter>> blockers) {
    while (blockers
        .entrySet()
        .removeIf(entry -> entry.getValue().size() < permits(entry.getKey()))) {
      blockers.values().forEach(holders -> holders.retainAll(blockers.keySet()));
    }
  }

  private static int permits(Waiter waiter) {
    return waiter.node.rulesNamed(waiter.rule).stream()
        .mapToInt(rule -> rule.keyDefinition.permits)
        .reduce(1, Math::max);
  }

  /** One clause for each call: who it is, what it holds and what it waits for. */
  public List<String> steps() {
    return IntStream.range(0, waiters.size())
        .mapToObj(
            i -> waiters.get(i) + " holds " + heldKey(i) + " and waits for " + waiters.get(i).key)
        .collect(Collectors.toList());
  }

  private String heldKey(int index) {
    return waiters.get(Math.floorMod(index - 1, waiters.size())).key;
  }

  public JsonObject json() {
    List<JsonObject> cycle = new ArrayList<>();
    for (int i = 0; i < waiters.size(); i++) {
      JsonObject step = waiters.get(i).json();
      step.put("holds", heldKey(i));
      step.put("waitsFor", waiters.get(i).key);
      cycle.add(step);
    }
    return JsonObject.builder().array("cycle", cycle).done();
  }

  @Override
  public String toString() {
    return "Deadlock cycle: " + String.join("; ", steps()) + ". " + ADVICE;
  }
}
