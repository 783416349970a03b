package dev.lockweave.report.fleet;

import dev.lockweave.rules.Settings;
import dev.lockweave.store.HeldLock;
import dev.lockweave.store.Holder;
import dev.lockweave.store.Registry;
import dev.lockweave.text.Json;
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
import org.jspecify.annotations.Nullable;

/** The live nodes of one store, as read at one moment. A method that asks the store may block. */
public final class Fleet {
  /** One for the whole store, so that a node with the wrong prefix is seen by the others. */
  private static final String NAME = "all";

  /** By host and pid. */
  public final List<Status> nodes = new ArrayList<>();

  private final Map<String, Status> byId = new HashMap<>();
  private final Registry registry;

  public Fleet(Registry registry) {
    this.registry = registry;
    registry.nodes(NAME).forEach((id, text) -> byId.put(id, new Status(id, text)));
    nodes.addAll(byId.values());
    nodes.sort(
        Comparator.<Status, String>comparing(node -> node.host).thenComparing(node -> node.pid));
  }

  public static void announce(Registry registry, String node, String status, Duration ttl) {
    registry.announce(NAME, node, status, ttl);
  }

  public static void withdraw(Registry registry, String node) {
    announce(registry, node, "", Duration.ZERO);
  }

  public Optional<Status> node(String id) {
    return Optional.ofNullable(byId.get(id));
  }

  /** The locks of these settings and of every live node's, the oldest first. */
  public List<Holding> locks(Settings settings) {
    Map<String, String> rules = new HashMap<>();
    nodes.forEach(node -> node.rules.forEach(rule -> rules.put(rule.keying.start(), rule.name)));
    settings.rules.forEach(rule -> rules.put(settings.stem(rule) + ":", rule.name));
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
    return registry.locks(starts).stream()
        .map(lock -> holding(lock, rules))
        .filter(held -> !held.rule.isEmpty() || startsWithAny(held.lock.key, prefixes))
        .sorted(Comparator.comparing((Holding held) -> held.age.orElse(Duration.ZERO)).reversed())
        .collect(Collectors.toList());
  }

  private static boolean startsWithAny(String key, Set<String> prefixes) {
    return prefixes.stream().anyMatch(key::startsWith);
  }

  private Holding holding(HeldLock lock, Map<String, String> rulesByStart) {
    Optional<Holder> holder = Holder.parse(lock.holder);
    return new Holding(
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

  public Map<String, @Nullable Object> json() {
    return Json.object(
        "nodes", nodes.stream().map(Status::json).collect(Collectors.toList()),
        "disagreements",
            Disagreement.among(nodes).stream()
                .map(Disagreement::json)
                .collect(Collectors.toList()));
  }
}
