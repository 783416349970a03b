package dev.lockweave.monitoring.fleet;

import com.grack.nanojson.JsonObject;
import dev.lockweave.rules.Settings;
import dev.lockweave.store.HolderInfo;
import dev.lockweave.store.StoreAdmin;
import dev.lockweave.store.StoredLock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The live nodes of one store, as read at one moment. A method that asks the store may block. */
public final class Fleet {
  /**
   * All nodes of a store use one name, so that a node with the wrong prefix is seen by the others.
   */
  private static final String FLEET_NAME = "all";

  /** Sorted by host and pid. */
  public final List<NodeStatus> nodes = new ArrayList<>();

  private final Map<String, NodeStatus> byId = new HashMap<>();
  private final StoreAdmin admin;

  public Fleet(StoreAdmin admin) {
    this.admin = admin;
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

  /** The locks of these settings and of every live node's, the oldest first. */
  public List<LockDetails> locks(Settings settings) {
    Map<String, String> rules = new HashMap<>();
    nodes.forEach(
        node -> node.rules.forEach(rule -> rules.put(rule.keyDefinition.start(), rule.name)));
    settings.rules.forEach(rule -> rules.put(settings.keyPrefix(rule) + ":", rule.name));
    Set<String> prefixes =
        Stream.concat(Stream.of(settings.prefix), nodes.stream().map(node -> node.prefix))
            .filter(prefix -> !prefix.isEmpty())
            .map(prefix -> prefix + ":")
            .collect(Collectors.toCollection(TreeSet::new));
    Set<String> starts = new TreeSet<>(prefixes);
    rules.keySet().stream()
        .filter(start -> !startsWithAny(start, prefixes))
        .forEach(start -> starts.add(start.replaceFirst(":$", "")));
    // With no prefix, a stem may also begin keys that have nothing to do with its rule.
    return admin.locks(starts).stream()
        .map(lock -> details(lock, rules))
        .filter(held -> !held.rule.isEmpty() || startsWithAny(held.lock.key, prefixes))
        .sorted(
            Comparator.comparing((LockDetails held) -> held.age.orElse(Duration.ZERO)).reversed())
        .collect(Collectors.toList());
  }

  private static boolean startsWithAny(String key, Set<String> prefixes) {
    return prefixes.stream().anyMatch(key::startsWith);
  }

  private LockDetails details(StoredLock lock, Map<String, String> rulesByStart) {
    Optional<HolderInfo> holder = HolderInfo.parse(lock.holder);
    return new LockDetails(
        lock,
        holder,
        holder.map(ours -> ours.rule).orElseGet(() -> ruleOf(lock.key, rulesByStart)),
        holder
            .flatMap(ours -> node(ours.node))
            .map(node -> node.stackOf(lock))
            .orElse(Collections.emptyList()));
  }

  private static String ruleOf(String key, Map<String, String> rulesByStart) {
    return rulesByStart.keySet().stream()
        .filter(start -> !start.isEmpty() && (key + ":").startsWith(start))
        .max(Comparator.comparingInt(String::length))
        .map(rulesByStart::get)
        .orElse("");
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
