package dev.lockweave.monitoring.fleet;

import dev.lockweave.rules.Settings;
import dev.lockweave.store.HolderInfo;
import dev.lockweave.store.StoreAdmin;
import dev.lockweave.store.StoredLock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The held locks of a store, joined with what the nodes publish about holders and waiters. */
public final class LockListing {
  public final Fleet fleet;

  /** The wanted locks under the given settings and under every live node's, the oldest first. */
  public final List<LockDetails> locks = new ArrayList<>();

  /** All of them, whether or not their keys are wanted. */
  public final List<DeadlockCycle> deadlocks;

  /** The waiting calls for which their nodes have not published a key. */
  public final long unlistedWaiters;

  /** Reads the store, and so may block. The fewer keys are wanted, the less it has to read. */
  public LockListing(StoreAdmin admin, Settings settings, Predicate<String> isWanted) {
    fleet = new Fleet(admin);
    List<Waiter> waiters = fleet.waiters();
    Map<String, List<Waiter>> waitersByKey =
        waiters.stream().collect(Collectors.groupingBy(waiter -> waiter.key));
    KeyPrefixes prefixes = new KeyPrefixes(settings, fleet.nodes);
    Map<String, Duration> warnHoldInFile = new HashMap<>();
    settings.rules.forEach(
        rule -> warnHoldInFile.merge(rule.name, rule.warnHold, LockListing::longer));
    // Only a key that a call waits for while it holds another can be part of a deadlock.
    Set<String> mayDeadlock =
        waiters.stream()
            .filter(waiter -> !waiter.heldKeys.isEmpty())
            .map(waiter -> waiter.key)
            .collect(Collectors.toSet());
    for (StoredLock lock : admin.locks(prefixes.toScan(), isWanted.or(mayDeadlock::contains))) {
      Optional<HolderInfo> holder = HolderInfo.parse(lock.holder);
      String rule = holder.map(info -> info.rule).orElseGet(() -> prefixes.ruleOf(lock.key));
      if (!rule.isEmpty() || prefixes.isInNamespace(lock.key)) {
        Optional<NodeStatus> node = holder.flatMap(info -> fleet.node(info.node));
        locks.add(
            new LockDetails(
                lock,
                holder,
                rule,
                node,
                warnHold(rule, node, warnHoldInFile),
                waitersByKey.getOrDefault(lock.key, Collections.emptyList())));
      }
    }
    deadlocks = deadlocks(waiters, locks);
    locks.removeIf(held -> !isWanted.test(held.lock.key));
    locks.sort(LockDetails.OLDEST_FIRST);
    unlistedWaiters =
        fleet.nodes.stream().mapToLong(NodeStatus::waiterCount).sum()
            - waitersByKey.values().stream().mapToLong(LockDetails::countWaiters).sum();
  }

  /** The store does not say which of a name's rules took the lock, so the longest limit counts. */
  private static Optional<Duration> warnHold(
      String rule, Optional<NodeStatus> node, Map<String, Duration> warnHoldInFile) {
    Optional<Duration> published =
        node.flatMap(
            status ->
                status.rulesNamed(rule).stream()
                    .map(each -> each.warnHold.orElse(null))
                    .filter(Objects::nonNull)
                    .reduce(LockListing::longer));
    return published.isPresent() ? published : Optional.ofNullable(warnHoldInFile.get(rule));
  }

  private static Duration longer(Duration one, Duration other) {
    return one.compareTo(other) > 0 ? one : other;
  }

  /** A status may be seconds old, so a key counts as held only if the store still agrees. */
  private static List<DeadlockCycle> deadlocks(List<Waiter> waiters, List<LockDetails> locks) {
    List<LockDetails> awaited =
        locks.stream().filter(held -> !held.waiters.isEmpty()).collect(Collectors.toList());
    return DeadlockCycle.among(
        waiters, waiter -> waiter.heldKeys.isEmpty() ? waiter.heldKeys : heldKeys(waiter, awaited));
  }

  private static Collection<String> heldKeys(Waiter waiter, List<LockDetails> locks) {
    return locks.stream()
        .filter(held -> held.holder.filter(info -> isHolder(waiter, held, info)).isPresent())
        .map(held -> held.lock.key)
        .collect(Collectors.toSet());
  }

  /** Thread names need not be unique, so they decide only where the list of keys was cut short. */
  private static boolean isHolder(Waiter waiter, LockDetails held, HolderInfo holder) {
    return holder.node.equals(waiter.node.id)
        && (waiter.heldKeys.contains(held.lock.key)
            || (waiter.holdsMoreKeys && holder.thread.equals(waiter.thread)));
  }
}
