package dev.lockweave.monitoring;

import dev.lockweave.invocation.LockedMethodFactory;
import dev.lockweave.lock.LockManager;
import dev.lockweave.lock.LockSnapshot;
import dev.lockweave.metrics.LockMetrics;
import dev.lockweave.rules.Rule;
import dev.lockweave.rules.Settings;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** This node at one moment: what its status and its metrics are both made from. */
public final class NodeSnapshot {
  final Settings settings;
  final Map<Rule, SortedMap<String, List<String>>> matched;
  final LockSnapshot census;

  /** The adopted annotations that no loaded method carries. */
  final List<String> unusedAnnotations;

  /** By lock name. */
  final SortedMap<String, LockMetrics> tallies = new TreeMap<>();

  /** Takes each rule in force with its methods, and each method with its arguments' names. */
  public NodeSnapshot(
      Settings settings,
      Map<Rule, SortedMap<String, List<String>>> matched,
      LockedMethodFactory sites,
      LockManager locks) {
    this.settings = settings;
    this.matched = matched;
    this.unusedAnnotations =
        settings.unusedAdoptions().stream()
            .map(unused -> unused.annotation)
            .collect(Collectors.toList());
    this.census = new LockSnapshot(locks);
    matched.keySet().forEach(rule -> tallies.put(rule.name, sites.tally(rule.name)));
  }
}
