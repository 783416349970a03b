package dev.lockweave.monitoring;

import dev.lockweave.host.Log;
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

/** This node's place among the others. One thread uses it, and may block in it. */
final class StatusPublisher {
  static final Duration PERIOD = Duration.ofSeconds(2);
  private static final Duration TIME_TO_LIVE = PERIOD.multipliedBy(5);
  private static final int FAILURES_BEFORE_WARNING = 5;

  /** A new node looks at the others with each of these, to be told at once if it disagrees. */
  private static final int FIRST_BEATS = 3;

  private final LockStore store;
  private final Instant started = Instant.ofEpochMilli(System.currentTimeMillis());
  private volatile @Nullable NodeIdentity announced;
  private volatile Set<Object> disputes = Collections.emptySet();
  private final Map<String, Long> firstBeats = new HashMap<>();
  private long beat;
  private int untilSurvey;
  private int failures;

  StatusPublisher(LockStore store) {
    this.store = store;
  }

  void publish(NodeIdentity node, NodeSnapshot reading) {
    String status = NodeStatusWriter.of(node, started, ++beat, reading);
    try {
      announced = node;
      Fleet.announce(store.registry(), node.id, status, TIME_TO_LIVE);
      if (--untilSurvey <= 0) {
        survey(node);
      }
      failures = 0;
    } catch (StoreException failure) {
      // The store logs an outage itself. This is for one that locks, yet refuses the status.
      if (store.health().isUp() && ++failures == FAILURES_BEFORE_WARNING) {
        Log.warn(
            "This node cannot publish its status, so 'nodes' does not show it: "
                + failure.getMessage());
      }
    }
  }

  private void survey(NodeIdentity node) {
    Fleet fleet = new Fleet(store.registry());
    List<NodeStatus> beating = beating(fleet);
    // Each node reads every other's status, so the more there is to read, the less often each may.
    int rules = fleet.nodes.stream().mapToInt(each -> each.rules.size()).sum();
    untilSurvey = beat < FIRST_BEATS ? 0 : Math.max(fleet.nodes.size() / 2, rules / 100);
    List<KeyDisagreement> found =
        fleet
            .node(node.id)
            .map(self -> KeyDisagreement.with(self, beating))
            .orElse(Collections.emptyList());
    Set<Object> current = new HashSet<>();
    for (KeyDisagreement disagreement : found) {
      Set<String> keyings = new HashSet<>(disagreement.sides.keySet());
      current.add(keyings);
      if (!disputes.contains(keyings)) {
        Log.error(disagreement.toString());
      }
    }
    disputes = current;
  }

  /** A crashed node's status lingers, and must not be held against the node that replaces it. */
  private List<NodeStatus> beating(Fleet fleet) {
    firstBeats.keySet().removeIf(id -> !fleet.node(id).isPresent());
    fleet.nodes.forEach(node -> firstBeats.putIfAbsent(node.id, node.beat));
    return fleet.nodes.stream()
        .filter(node -> !Objects.equals(firstBeats.get(node.id), node.beat))
        .collect(Collectors.toList());
  }

  /** How many locks this node keys differently from another. */
  int disagreements() {
    return disputes.size();
  }

  boolean needsWithdrawing() {
    return announced != null && store.health().isUp();
  }

  void withdraw() {
    NodeIdentity node = announced;
    try {
      if (node != null) {
        Fleet.withdraw(store.registry(), node.id);
      }
    } catch (StoreException outage) {
      Log.debug("This node's status is left to expire: " + outage.getMessage());
    }
  }
}
