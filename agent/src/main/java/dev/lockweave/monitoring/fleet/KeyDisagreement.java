package dev.lockweave.monitoring.fleet;

import com.grack.nanojson.JsonObject;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A lock that nodes key differently, so that their calls do not exclude each other. */
public final class KeyDisagreement {
  public final String lock;

  /** The nodes, grouped by a description of their key. */
  public final Map<String, Set<NodeStatus>> sides = new LinkedHashMap<>();

  private KeyDisagreement(String lock) {
    this.lock = lock;
  }

  public static List<KeyDisagreement> among(Collection<NodeStatus> nodes) {
    List<List<NodeStatus>> groups = groupByRules(nodes);
    Map<String, KeyDisagreement> found = new TreeMap<>();
    for (int i = 0; i < groups.size(); i++) {
      for (List<NodeStatus> later : groups.subList(i + 1, groups.size())) {
        compare(groups.get(i), later, found);
      }
    }
    return new ArrayList<>(found.values());
  }

  /** The disagreements that involve one node, with that node's side first. */
  public static List<KeyDisagreement> with(NodeStatus node, Collection<NodeStatus> nodes) {
    Map<String, KeyDisagreement> found = new TreeMap<>();
    for (List<NodeStatus> group : groupByRules(nodes)) {
      if (!group.contains(node)) {
        compare(Collections.singletonList(node), group, found);
      }
    }
    return new ArrayList<>(found.values());
  }

  private static List<List<NodeStatus>> groupByRules(Collection<NodeStatus> nodes) {
    return new ArrayList<>(
        nodes.stream()
            .collect(
                Collectors.groupingBy(NodeStatus::ruleSet, LinkedHashMap::new, Collectors.toList()))
            .values());
  }

  private static void compare(
      List<NodeStatus> some, List<NodeStatus> others, Map<String, KeyDisagreement> found) {
    RuleComparison.of(
        some.get(0),
        others.get(0),
        (ours, theirs) -> {
          String lock = ours.name.compareTo(theirs.name) < 0 ? ours.name : theirs.name;
          KeyDisagreement disagreement = found.computeIfAbsent(lock, KeyDisagreement::new);
          boolean sameText = ours.keyDefinition.toString().equals(theirs.keyDefinition.toString());
          disagreement.add(ours, sameText, some);
          disagreement.add(theirs, sameText, others);
        });
  }

  /** Equal expressions give different keys if two builds order their arguments differently. */
  private void add(RuleStatus rule, boolean withArguments, List<NodeStatus> nodes) {
    String side =
        rule.keyDefinition + (withArguments ? " of the arguments " + rule.arguments.values() : "");
    sides.computeIfAbsent(side, absent -> new LinkedHashSet<>()).addAll(nodes);
  }

  public JsonObject json() {
    List<Object> listed = new ArrayList<>();
    sides.forEach(
        (keyDefinition, nodes) ->
            listed.add(
                JsonObject.builder()
                    .value("keying", keyDefinition)
                    .array(
                        "nodes", nodes.stream().map(node -> node.id).collect(Collectors.toList()))
                    .done()));
    return JsonObject.builder().value("lock", lock).array("sides", listed).done();
  }

  @Override
  public String toString() {
    List<String> described = new ArrayList<>();
    sides.forEach(
        (keyDefinition, nodes) ->
            described.add(
                nodes.iterator().next()
                    + (nodes.size() == 1 ? " has " : " and " + (nodes.size() - 1) + " more have ")
                    + keyDefinition));
    return "Nodes disagree on how the lock '"
        + lock
        + "' is keyed, so their calls may not exclude each other: "
        + String.join("; ", described)
        + ".";
  }
}
