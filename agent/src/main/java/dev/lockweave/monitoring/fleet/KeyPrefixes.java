package dev.lockweave.monitoring.fleet;

import dev.lockweave.rules.Settings;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Where in the store the locks of a rules file and of the live nodes are. */
final class KeyPrefixes {
  private final Map<String, String> ruleByPrefix = new HashMap<>();

  /** Each {@code prefix} setting that is in use, with its colon. */
  private final Set<String> namespaces;

  KeyPrefixes(Settings settings, List<NodeStatus> nodes) {
    for (NodeStatus node : nodes) {
      node.rules.forEach(
          rule -> ruleByPrefix.put(rule.keyDefinition.prefixWithSeparator(), rule.name));
    }
    settings.rules.forEach(rule -> ruleByPrefix.put(settings.keyPrefix(rule) + ":", rule.name));
    namespaces =
        Stream.concat(Stream.of(settings.prefix), nodes.stream().map(node -> node.prefix))
            .filter(prefix -> !prefix.isEmpty())
            .map(prefix -> prefix + ":")
            .collect(Collectors.toSet());
  }

  /** Every lock starts with one of these. With an empty {@code prefix}, other keys may too. */
  Set<String> toScan() {
    Set<String> prefixes = new TreeSet<>(namespaces);
    ruleByPrefix.keySet().stream()
        .filter(prefix -> !isInNamespace(prefix))
        .forEach(prefix -> prefixes.add(prefix.replaceFirst(":$", "")));
    return prefixes;
  }

  boolean isInNamespace(String key) {
    return namespaces.stream().anyMatch(key::startsWith);
  }

  /** The name of the rule that makes such keys; empty if there is none. */
  String ruleOf(String key) {
    String terminated = key + ":";
    return ruleByPrefix.keySet().stream()
        .filter(prefix -> !prefix.isEmpty() && terminated.startsWith(prefix))
        .max(Comparator.comparingInt(String::length))
        .map(ruleByPrefix::get)
        .orElse("");
  }
}
