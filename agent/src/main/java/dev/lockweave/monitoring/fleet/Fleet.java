package dev.lockweave.monitoring.fleet;

import com.grack.nanojson.JsonObject;
import dev.lockweave.store.StoreAdmin;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The live nodes of one store, as read at one moment. A method that asks the store may block. */
public final class Fleet {
  /**
   * All nodes of a store use one name, so that a node with the wrong prefix is seen by the others.
   */
  private static final String FLEET_NAME = "all";

  /** Sorted by host and pid. */
  public final List<NodeStatus> nodes = new ArrayList<>();

  private final Map<String, NodeStatus> byId = new HashMap<>();

  public Fleet(StoreAdmin admin) {
    admin.nodes(FLEET_NAME).forEach((id, text) -> byId.put(id, new NodeStatus(id, text)));
    nodes.addAll(byId.values());
    nodes.sort(
        Comparator.<NodeStatus, String>comparing(node -> node.host)
            .thenComparing(node -> node.pid));
  }

  public static void announce(StoreAdmin admin, String node, String status, Duration ttl) {
    admin.announce(FLEET_NAME, node, status, ttl);
  }

  public static void withdraw(StoreAdmin admin, String node) {
    announce(admin, node, "", Duration.ZERO);
  }

  public Optional<NodeStatus> node(String id) {
    return Optional.ofNullable(byId.get(id));
  }

  /** The waiting calls that the nodes have listed, the longest wait first. */
  public List<Waiter> waiters() {
    return nodes.stream()
        .flatMap(NodeStatus::waiters)
        .sorted(Comparator.comparing(waiter -> waiter.since))
        .collect(Collectors.toList());
  }

  public JsonObject json() {
    return JsonObject.builder()
        .array("nodes", nodes.stream().map(NodeStatus::json).collect(Collectors.toList()))
        .array(
            "disagreements",
            KeyDisagreement.among(nodes).stream()
                .map(KeyDisagreement::json)
                .collect(Collectors.toList()))
        .done();
  }
}
