package dev.lockweave.monitoring;

import dev.lockweave.host.Log;
import dev.lockweave.monitoring.fleet.DeadlockCycle;
import dev.lockweave.monitoring.fleet.Fleet;
import dev.lockweave.monitoring.fleet.KeyDisagreement;
import dev.lockweave.monitoring.fleet.NodeStatus;
import dev.lockweave.store.LockStore;
import dev.lockweave.store.NodeIdentity;
import dev.lockweave.store.StoreException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Publishes this node's status, and logs what it finds in the others': a lock that is keyed
 * differently, or a deadlock. Only one thread calls it, and its methods block.
 */
final class StatusPublisher {
  static final Duration PERIOD = Duration.ofSeconds(2);
  private static final Duration TIME_TO_LIVE = PERIOD.multipliedBy(5);
  private static final int FAILURES_BEFORE_WARNING = 5;

  /** A new node compares itself with the others at its first publications, to warn early. */
  private static final int EARLY_PUBLICATIONS = 3;

  private final LockStore store;
  private final Instant started = Instant.ofEpochMilli(System.currentTimeMillis());
  private volatile @Nullable NodeIdentity publishedAs;
  private volatile Set<Object> loggedDisagreements = Collections.emptySet();
  private final Map<String, Long> firstSequences = new HashMap<>();
  private final DeadlockLog deadlockLog = new DeadlockLog(Log::warn);
  private long sequence;
  private int publicationsUntilComparison;
  private int failures;

  StatusPublisher(LockStore store) {
    this.store = store;
  }

  void publish(NodeIdentity node, NodeSnapshot snapshot) {
    String status = NodeStatusWriter.of(node, started, ++sequence, snapshot);
    try {
      publishedAs = node;
      Fleet.announce(store.admin(), node.id, status, TIME_TO_LIVE);
      if (--publicationsUntilComparison <= 0) {
        compareWithOtherNodes(node);
      }
      failures = 0;
    } catch (StoreException failure) {
      // The store logs its own outages, so warn only if it grants locks but refuses the status.
      if (store.health().isUp() && ++failures == FAILURES_BEFORE_WARNING) {
        Log.warn(
            "This node cannot publish its status, so 'nodes' does not show it: "
                + failure.getMessage());
      }
    }
  }

  private void compareWithOtherNodes(NodeIdentity node) {
    Fleet fleet = new Fleet(store.admin());
    List<NodeStatus> stillPublishing = stillPublishing(fleet);
    // Every node reads every other node's status, so a large fleet compares less often.
    int rules = fleet.nodes.stream().mapToInt(each -> each.rules.size()).sum();
    publicationsUntilComparison =
        sequence < EARLY_PUBLICATIONS ? 0 : Math.max(fleet.nodes.size() / 2, rules / 100);
    List<KeyDisagreement> found =
        fleet
            .node(node.id)
            .map(self -> KeyDisagreement.with(self, stillPublishing))
            .orElse(Collections.emptyList());
    Set<Object> current = new HashSet<>();
    for (KeyDisagreement disagreement : found) {
      Set<String> definitions = new HashSet<>(disagreement.sides.keySet());
      current.add(definitions);
      if (!loggedDisagreements.contains(definitions)) {
        Log.error(disagreement.toString());
      }
    }
    loggedDisagreements = current;
    deadlockLog.update(deadlocksOf(node, fleet), System.nanoTime());
  }

  private static List<String> deadlocksOf(NodeIdentity node, Fleet fleet) {
    return DeadlockCycle.among(fleet.waiters()).stream()
        .filter(cycle -> cycle.waiters.stream().anyMatch(each -> each.node.id.equals(node.id)))
        .map(DeadlockCycle::toString)
        .collect(Collectors.toList());
  }

  /** A crashed node's status stays for a while, and must not be compared with its replacement's. */
  private List<NodeStatus> stillPublishing(Fleet fleet) {
    firstSequences.keySet().removeIf(id -> !fleet.node(id).isPresent());
    fleet.nodes.forEach(node -> firstSequences.putIfAbsent(node.id, node.sequence));
    return fleet.nodes.stream()
        .filter(node -> !Objects.equals(firstSequences.get(node.id), node.sequence))
        .collect(Collectors.toList());
  }

  /** How many locks this node keys differently from another. */
  int disagreements() {
    return loggedDisagreements.size();
  }

  boolean needsWithdrawing() {
    return publishedAs != null && store.health().isUp();
  }

  void withdraw() {
    NodeIdentity node = publishedAs;
    try {
      if (node != null) {
        Fleet.withdraw(store.admin(), node.id);
      }
    } catch (StoreException outage) {
      Log.debug("This node's status is left to expire: " + outage.getMessage());
    }
  }
}
